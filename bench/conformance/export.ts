import { parseTree, type Node } from 'jsonc-parser';
import { checkGbnf, Grammar, GrammarError } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { Corpora, SchemaCase } from '../corpora.ts';
import { ajvJudge } from './ajv-judge.ts';
import { runSuite, type Suite } from './suite.ts';

const SEEDS = [0, 1, 2, 3, 4];
const SMALL_SCHEMA_BYTES = 2500;

const shown = (text: string): string => JSON.stringify(text.slice(0, 200));

/** The samples, or what is wrong with them. */
function sentencesOf(grammar: Grammar): string[] | string {
  const samples = attempt(() => SEEDS.map((seed) => grammar.sample({ seed })));
  if (samples instanceof GrammarError) return samples.message;
  const stray = samples.find((text) => !grammar.accepts(text));
  return stray === undefined ? samples : `its sample ${shown(stray)} is not a sentence`;
}

/** The text with only the last of each repeated key, which is the one that JSON parsers keep. */
function withoutRepeats(json: string, node = parseTree(json) as Node): string {
  const { type, children = [], offset, length } = node;
  const spell = (nodes: Node[], separator: string): string =>
    nodes.map((child) => withoutRepeats(json, child)).join(separator);
  if (type === 'array') return `[${spell(children, ',')}]`;
  if (type === 'property') return spell(children, ':');
  if (type !== 'object') return json.slice(offset, offset + length);
  const members = new Map(children.map((member) => [member.children?.[0].value as string, member]));
  return `{${spell([...members.values()], ',')}}`;
}

/**
 * How an export differs from its grammar, on `texts` and on samples of the export. One that says it keeps the declared
 * order of keys is held to `inOrder` instead, and one that says keys may repeat, to what a parser keeps of them.
 */
function exportFault(
  grammar: Grammar,
  gbnf: string,
  texts: string[],
  inOrder = (): Grammar => grammar,
): string | undefined {
  const [diagnostic] = checkGbnf(gbnf);
  if (diagnostic) return `its export gets ${diagnostic.code}`;
  const copy = Grammar.fromGbnf(gbnf);
  const samples = attempt(() => SEEDS.slice(0, 2).map((seed) => copy.sample({ seed })));
  const all = samples instanceof GrammarError ? texts : [...texts, ...samples];
  const saysOrder = gbnf.includes('# Keys keep their declared order');
  const saysRepeats = gbnf.includes('may come twice');
  const isValid = (text: string): boolean =>
    grammar.accepts(text) || (saysRepeats && grammar.accepts(withoutRepeats(text)));
  const disputed = all.find((text) =>
    copy.accepts(text) ? !isValid(text) : grammar.accepts(text) && (!saysOrder || inOrder().accepts(text)),
  );
  return disputed === undefined ? undefined : `its export differs on ${shown(disputed)}`;
}

/** One pass serves both suites, so that each schema is compiled once and none is kept. */
function maskbenchSuites(cases: SchemaCase[]): Suite[] {
  const sampled: Suite = {
    name: 'maskbench, five samples valid under ajv',
    total: 0,
    misses: [],
    required: 1,
  };
  const exported: Suite = {
    name: 'maskbench, small schemas exported as GBNF',
    total: 0,
    misses: [],
    required: 0.99,
  };
  const differing: string[] = [];
  let unjudged = 0;

  for (const { id, schema, tests } of cases) {
    const grammar = attempt(() => Grammar.fromJsonSchema(schema));
    if (grammar instanceof GrammarError) continue;

    const samples = sentencesOf(grammar);
    const judge = ajvJudge(schema);
    if (judge || typeof samples === 'string') sampled.total++;
    else unjudged++;
    if (typeof samples === 'string') sampled.misses.push(`${id}: ${samples}`);
    else {
      const invalid = samples.find((text) => judge?.(text));
      if (invalid !== undefined) sampled.misses.push(`${id}: ${judge?.(invalid)} in ${shown(invalid)}`);
    }

    if (Buffer.byteLength(schema) >= SMALL_SCHEMA_BYTES) continue;
    exported.total++;
    const gbnf = attempt(() => grammar.toGbnf());
    if (gbnf instanceof GrammarError) exported.misses.push(`${id}: ${gbnf.diagnostics[0].code}`);
    else {
      const fault = exportFault(
        grammar,
        gbnf,
        tests.map(({ text }) => text),
        () => Grammar.fromJsonSchema(schema, { keyOrder: 'declared' }),
      );
      if (fault) differing.push(`${id}: ${fault}`);
    }
  }
  return [
    { ...sampled, notes: [`ajv cannot compile ${unjudged} more schemas; their samples are sentences`] },
    { ...exported, unsound: differing },
  ];
}

function gbnfSuite(corpora: Corpora): Suite {
  const cases = JSON.parse(corpora.text('gbnf-cases.json')) as {
    grammar: string;
    accepts?: string[];
    rejects?: string[];
  }[];
  const sources = [
    ...['gbnf', 'gbnf-wild']
      .flatMap((folder) => corpora.grammars(folder))
      .map((file) => ({ ...file, texts: [] })),
    ...cases.map(({ grammar, accepts = [], rejects = [] }) => ({
      name: JSON.stringify(grammar),
      source: grammar,
      texts: [...accepts, ...rejects],
    })),
  ];
  const compiled = sources.flatMap(({ source, ...rest }) => {
    const grammar = attempt(() => Grammar.fromGbnf(source));
    return grammar instanceof GrammarError ? [] : [{ ...rest, grammar, namesTokenId: source.includes('<[') }];
  });
  return runSuite(
    'GBNF corpora, sampled and exported',
    compiled,
    ({ name }) => name,
    ({ grammar, texts, namesTokenId }) => {
      const samples = namesTokenId ? [] : sentencesOf(grammar);
      if (typeof samples === 'string') return samples;
      const gbnf = attempt(() => grammar.toGbnf());
      return gbnf instanceof GrammarError ? gbnf.message : exportFault(grammar, gbnf, [...texts, ...samples]);
    },
  );
}

export function exportSuites(corpora: Corpora): Suite[] {
  return [gbnfSuite(corpora), ...maskbenchSuites(corpora.schemas('maskbench.jsonl.gz'))];
}
