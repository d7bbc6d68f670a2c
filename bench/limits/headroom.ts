import { Meter } from '../../src/grammar/automata/meter.ts';
import { lex } from '../../src/grammar/frontends/gbnf/lexer.ts';
import { nestsTooDeeply } from '../../src/grammar/frontends/json-schema/document/json.ts';
import { readJsonSchema } from '../../src/grammar/frontends/json-schema/index.ts';
import { Grammar, GrammarError, Matcher } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import { Corpora, type SchemaCase } from '../corpora.ts';
import { installPeers, TOKENIZER_FILE } from '../speed/peers.ts';
import { cpuSeconds } from './measure.ts';
import { loadVocabulary, walk } from './operations.ts';

// Prints how near the corpora come to each limit.

/** Masks are taken for the schemas that took most work to compile, and for every so many of the rest. */
const COSTLIEST = 20;
const STRIDE = 50;

const readings = new Map<string, [amount: number, id: string][]>();

function note(measure: string, amount: number, id: string): void {
  const top = [...(readings.get(measure) ?? []), [amount, id] as [number, string]];
  readings.set(measure, top.sort(([a], [b]) => b - a).slice(0, 5));
}

function depthOf(json: string): number {
  let depth = 0;
  while (nestsTooDeeply(json, depth)) depth++;
  return depth;
}

/** Notes the most work and states of any one automaton operation in `work`. */
function watchMeter(name: string, id: string, work: () => unknown): void {
  const { startOperation, spend, hold } = Meter.prototype;
  let [steps, bytes, mostSteps, mostBytes] = [0, 0, 0, 0];
  Object.assign(Meter.prototype, {
    startOperation(this: Meter): void {
      steps = bytes = 0;
      startOperation.call(this);
    },
    spend(this: Meter, amount: number): void {
      mostSteps = Math.max(mostSteps, (steps += amount));
      spend.call(this, amount);
    },
    hold(this: Meter, amount: number, isShared: boolean): void {
      mostBytes = Math.max(mostBytes, (bytes += amount));
      hold.call(this, amount, isShared);
    },
  });
  const outcome = attempt(work);
  Object.assign(Meter.prototype, { startOperation, spend, hold });
  if (outcome instanceof GrammarError) return console.log(`${id}, ${name}: ${outcome.diagnostics[0].code}`);
  note(`automaton operations: ${name}`, mostSteps, id);
  note(`bytes of new states: ${name}`, mostBytes, id);
}

function compile({ id, schema }: SchemaCase): number {
  note('characters of a schema', schema.length, id);
  note('levels of a schema', depthOf(schema), id);
  const budget = { spent: 0 };
  const start = cpuSeconds();
  const outcome = attempt(() => readJsonSchema(schema, {}, { budget }));
  note('milliseconds to compile', 1000 * (cpuSeconds() - start), id);
  if (outcome instanceof GrammarError) {
    const limit = outcome.diagnostics.find(({ code }) => code.startsWith('limit_'));
    if (limit) console.log(`${id} is refused: ${limit.code}`);
    return 0;
  }
  note('steps to normalise a schema', budget.spent, id);
  return budget.spent;
}

function follow(id: string, grammar: Grammar, text: string): void {
  watchMeter('accepts', id, () => grammar.accepts(text));
  watchMeter('a mask', id, () => walk(new Matcher(grammar, vocabulary), vocabulary, text));
}

const corpora = new Corpora(process.argv[2]);
installPeers();
const vocabulary = loadVocabulary(TOKENIZER_FILE);

for (const { name, source } of [...corpora.grammars('gbnf'), ...corpora.grammars('gbnf-wild')]) {
  note('characters of GBNF', source.length, name);
  const lexemes = lex(source);
  note('items of GBNF', lexemes.length, name);
  note('rules of GBNF', lexemes.filter(({ kind }) => kind === 'define').length, name);
  const grammar = attempt(() => Grammar.fromGbnf(source));
  if (grammar instanceof Grammar) follow(name, grammar, grammar.sample({ seed: 1 }));
}

const compiled = corpora
  .lines<SchemaCase>('maskbench.jsonl.gz')
  .map((row) => ({ ...row, steps: compile(row) }))
  .filter(({ steps }) => steps > 0)
  .sort((a, b) => b.steps - a.steps);
for (const { id, schema, tests } of compiled.filter((_, rank) => rank < COSTLIEST || rank % STRIDE === 0))
  follow(id, Grammar.fromJsonSchema(schema), tests.find(({ valid }) => valid)?.text ?? '');

for (const [measure, top] of readings)
  console.log(
    `${measure}: ${top.map(([amount, id]) => `${Math.round(amount).toLocaleString('en')} (${id})`).join(', ')}`,
  );
