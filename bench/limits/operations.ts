import { readFileSync } from 'node:fs';
import { Judge } from '../../src/grammar/explain/verdict.ts';
import { formatGbnf } from '../../src/grammar/frontends/gbnf/editing/format.ts';
import { compileTools } from '../../src/grammar/frontends/tools/index.ts';
import { AnswerMatcher } from '../../src/generate/decode/answer-matcher.ts';
import { CloseInTime } from '../../src/generate/decode/close-in-time.ts';
import { noRoomError } from '../../src/generate/decode/no-room-error.ts';
import { Grammar, Matcher, type Tool, type Vocabulary } from '../../src/grammar/index.ts';
import { cacheOf } from '../../src/grammar/vocabulary.ts';
import { GrammarError, isError } from '../../src/grammar/ir/diagnostic.ts';
import { Lookahead } from '../../src/grammar/matcher/lookahead/lookahead.ts';
import { checks } from '../../src/ui/check/checks.ts';
import { compiled } from '../../src/ui/check/compiled.ts';
import type { Constraint } from '../../src/ui/constraint.ts';
import { readDocument } from '../../src/ui/read-document.ts';
import { vocabularyOf } from '../speed/engines/bridle.ts';
import type { Case } from './case.ts';
import { cpuSeconds } from './measure.ts';

/** Runs one operation under measurement, and says whether it ended without an error. */
export type Attempt = (operation: string, work: () => unknown) => Promise<boolean>;

const MOST_MASKS = 64;
/** The promise is for each mask, so a walk takes no new step once it has used this long. */
const WALK_SECONDS = 0.5;
const MAX_TOKENS = 4096;

export const loadVocabulary = (tokenizerFile: string): Vocabulary =>
  vocabularyOf(JSON.parse(readFileSync(tokenizerFile, 'utf8')) as object);

async function compile({ kind, options }: Case, source: string): Promise<Grammar> {
  if (kind === 'gbnf') return Grammar.fromGbnf(source);
  if (kind === 'regex') return Grammar.fromRegex(source);
  if (kind === 'lark') return Grammar.fromLark(source);
  if (kind === 'tools') return Grammar.fromTools(JSON.parse(source) as Tool[], { format: 'json' });
  return Grammar.fromJsonSchema(
    source.startsWith('{') ? source : (await readDocument(kind, source)).json,
    options,
  );
}

/** Llama's first 256 tokens are the single bytes. */
function byteTokens(vocabulary: Vocabulary, text: string): number[] {
  const tokens = new Map(Array.from({ length: 256 }, (_, id) => [vocabulary.bytesOf(id)[0], id]));
  return Array.from(new TextEncoder().encode(text), (byte) => tokens.get(byte) as number);
}

/** A mask before each of the text's first bytes. */
export function walk(matcher: Matcher, vocabulary: Vocabulary, text: string): void {
  const deadline = cpuSeconds() + WALK_SECONDS;
  matcher.mask();
  for (const token of byteTokens(vocabulary, text.slice(0, MOST_MASKS))) {
    if (cpuSeconds() > deadline || !matcher.accept(token)) return;
    matcher.mask();
  }
}

/** Makes sure of an ending at the start, and again after each byte of `text`, as a generation does. */
function planEnding(grammar: Grammar, vocabulary: Vocabulary, text: string): void {
  const lookahead = new Lookahead(cacheOf(vocabulary).tokens);
  const setting = { grammar, lookahead, encode: () => [], isLazy: false };
  const matcher = new AnswerMatcher(setting, new Matcher(grammar, vocabulary));
  lookahead.forcedText(matcher.position);
  const closing = CloseInTime.within(MAX_TOKENS, matcher);
  if (!closing) throw noRoomError(matcher.position, lookahead, MAX_TOKENS, false);
  for (const token of byteTokens(vocabulary, text)) {
    if (!closing.admit(token)) return;
    matcher.accept(token);
  }
}

function parseReply({ responseRegex }: Case, source: string, text: string): void {
  const localAi = responseRegex
    ? { response_regex: [responseRegex], grammar: { mixed_mode: true } }
    : undefined;
  const parser = compileTools({
    tools: JSON.parse(source) as Tool[],
    format: 'json',
    localAi,
  }).createParser();
  parser.push(text);
  parser.finish(false);
}

async function checkAsEditor(constraint: Constraint): Promise<void> {
  const { diagnostics } = await checks.check(constraint);
  if (diagnostics.some(isError)) throw new GrammarError(diagnostics);
}

/** Does to a case all that the library, the engine and the page can do to it. */
export async function exercise(subject: Case, vocabulary: Vocabulary, attempt: Attempt): Promise<void> {
  const { kind, triggers, responseRegex } = subject;
  const source = subject.source();
  let text = subject.text?.();
  if (responseRegex) return void (await attempt('reply', () => parseReply(subject, source, text ?? '')));
  if (triggers) {
    const matcher = (): Matcher =>
      new Matcher(Grammar.fromGbnf(source), vocabulary, { triggers: triggers() });
    return void (await attempt('masks', () => walk(matcher(), vocabulary, text ?? '')));
  }

  let grammar!: Grammar;
  if (await attempt('compile', async () => (grammar = await compile(subject, source)).diagnostics)) {
    await attempt('sample', () => [grammar.sample({ seed: 1 })].map((sample) => (text ??= sample)));
    await attempt('accepts', () => grammar.accepts(text ?? ''));
    if (!subject.needsMemory) await attempt('toGbnf', () => grammar.toGbnf());
    await attempt('masks', () => walk(new Matcher(grammar, vocabulary), vocabulary, text ?? ''));
    await attempt('ending', () => planEnding(grammar, vocabulary, subject.needsMemory ? (text ?? '') : ''));
    if (kind === 'tools') await attempt('reply', () => parseReply(subject, source, text ?? ''));
  }
  // The page checks in another worker, with a heap of its own. A new grammar makes the vocabulary drop the last.
  grammar = Grammar.fromGbnf('root ::= ""');
  new Matcher(grammar, vocabulary);

  const constraint = { kind, source };
  if (await attempt('editor', () => checkAsEditor(constraint))) {
    await attempt('verdict', async () => new Judge((await compiled(constraint)).ruleSet).verdict(text ?? ''));
    await attempt('path', () => checks.pathAt(constraint, text ?? '', (text ?? '').length >> 1));
    await attempt('diagram', () => checks.diagram(constraint));
  }
  // The page keeps its last grammar, which must not count against the next case.
  await checks.check({ kind: 'gbnf', source: '' });
  if (kind === 'gbnf') await attempt('format', () => formatGbnf(source));
}
