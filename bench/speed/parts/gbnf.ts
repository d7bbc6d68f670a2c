import type { Cases } from '../cases.ts';
import { printComparison } from '../report.ts';
import { runEach, runEngine, type EngineName } from '../runners.ts';

export async function measureGbnf(cases: Cases, engines: EngineName[], withXgrammar: boolean): Promise<void> {
  const json = await runEach(engines, [cases.jsonGbnf()]);
  printComparison("json.gbnf on the schemas' instances", json);

  const grammars = cases.grammars();
  const sampled = grammars.filter(({ instances }) => instances.length > 0);
  const title = `${sampled.length} GBNF grammars on sampled sentences`;
  const runs = await runEach(engines, sampled);
  printComparison(title, runs);
  if (withXgrammar) {
    // Apart, so that the grammars which it cannot finish still count above.
    printComparison(`The same ${title}`, runs.set('XGrammar', await runEngine('XGrammar', sampled)));
  }

  const unsampled = grammars.filter((grammar) => !sampled.includes(grammar)).map(({ id }) => id);
  if (unsampled.length > 0)
    console.log(`\nLeft out, as Bridle cannot load or sample them: ${unsampled.join(', ')}.`);
  console.log(
    "\nllguidance's times leave out its Python converter from GBNF to Lark, and include compiling the Lark.",
  );
}
