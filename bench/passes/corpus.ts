import type { ChatFormat } from '../../src/generate/prompt/chat-format.ts';
import { AnswerMatcher } from '../../src/generate/decode/answer-matcher.ts';
import { compile } from '../../src/generate/compile-reply.ts';
import { forcedTokens, isEndForced } from '../../src/generate/decode/jump-forward.ts';
import { doubtsAbout } from '../../src/generate/values/doubts.ts';
import { Ledger } from '../../src/generate/values/ledger.ts';
import { JSON_NOTATION } from '../../src/generate/values/notations/json-like.ts';
import { GrammarError, Matcher, type Grammar } from '../../src/grammar/index.ts';
import { cacheOf } from '../../src/grammar/vocabulary.ts';
import { Lookahead } from '../../src/grammar/matcher/lookahead/lookahead.ts';
import type { SchemaCase } from '../corpora.ts';

export interface PassCounts {
  instances: number;
  /** Valid instances whose schema is refused, or that the narrowing excludes. */
  skipped: number;
  /** In the instances' own tokenisation, with no end token. */
  tokens: number;
  /** The pass that yields an end token counts, where one is needed. */
  passes: number;
  forced: number;
  /** Forced tokens that the instance's own tokenisation does not have at that place. */
  forcedOtherwise: number;
}

/** Replays valid instances as a model would write them, with the engine's default narrowing. */
export function countPasses(cases: SchemaCase[], format: ChatFormat): PassCounts {
  const counts = { instances: 0, skipped: 0, tokens: 0, passes: 0, forced: 0, forcedOtherwise: 0 };
  for (const { schema, tests } of cases) {
    const texts = tests.filter(({ valid }) => valid).map(({ text }) => text);
    const grammar = texts.length > 0 ? grammarFor(schema) : undefined;
    for (const text of texts) {
      if (grammar?.accepts(text)) replay(text, grammar, format, counts);
      else counts.skipped++;
    }
  }
  return counts;
}

function grammarFor(source: string): Grammar | undefined {
  try {
    return compile({ kind: 'schema', source, options: {} });
  } catch (error) {
    if (error instanceof GrammarError) return undefined;
    throw error;
  }
}

function replay(text: string, grammar: Grammar, format: ChatFormat, counts: PassCounts): void {
  const table = cacheOf(format.vocabulary).tokens;
  const encode = (forced: string): number[] => format.encodeText(forced);
  const setting = { grammar, lookahead: new Lookahead(table), encode, isLazy: false };
  const matcher = new AnswerMatcher(setting, new Matcher(grammar, format.vocabulary));
  const bytes = Buffer.from(text);
  const ownAt = new Map<number, number>();
  let offset = 0;
  for (const token of format.encodeText(text)) {
    ownAt.set(offset, token);
    offset += table.bytesOf(token).length;
  }

  const written: number[] = [];
  const ledger = new Ledger(setting, matcher.position, { answer: JSON_NOTATION });
  /** How much had been written when the model last chose. */
  let chosenLength = 0;
  const write = (token: number): void => {
    matcher.accept(token);
    written.push(token);
    ledger.push({ id: token, origin: 'forced', phase: 'constrained', isSteered: false });
    offset += table.bytesOf(token).length;
  };
  for (offset = 0; !isEndForced(matcher);) {
    const forced = forcedTokens(matcher, written);
    for (const token of forced) {
      counts.forced++;
      if (token !== ownAt.get(offset)) counts.forcedOtherwise++;
      write(token);
    }
    if (forced.length > 0) continue;
    counts.passes++;
    if (offset === bytes.length) break;
    write(ownAt.get(offset) ?? format.encodeText(bytes.subarray(offset).toString())[0]);
    chosenLength = written.length;
  }
  // The engine asks once more where a forced ending may have cut a value short.
  if (isEndForced(matcher) && doubtsAbout(ledger, chosenLength, chosenLength > 0, true).length > 0)
    counts.passes++;
  counts.instances++;
  counts.tokens += ownAt.size;
}
