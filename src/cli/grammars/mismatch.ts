import { reachInTokens } from '../../grammar/explain/token-reach.ts';
import { Judge } from '../../grammar/explain/verdict.ts';
import { listOf } from '../../grammar/explain/wording.ts';
import { ruleSetOf } from '../../grammar/grammar.ts';
import type { Grammar, Vocabulary } from '../../grammar/index.ts';
import { locate, type Diagnostic } from '../../grammar/ir/diagnostic.ts';

/** Where `text` leaves the grammar; undefined if it matches. */
export function findMismatch(
  grammar: Grammar,
  text: string,
  vocabulary?: Vocabulary,
): Diagnostic | undefined {
  const ruleSet = ruleSetOf(grammar);
  const judge = new Judge(ruleSet);
  if (judge.needsVocabulary && vocabulary) {
    const { matches, offset } = reachInTokens(ruleSet, text, vocabulary);
    return matches ? undefined : mismatchAt(text, offset, faultAt(text, offset));
  }
  const { outcome, offset, expected } = judge.verdict(text);
  if (outcome === 'match') return undefined;
  if (judge.needsVocabulary)
    return mismatchAt(text, 0, 'the grammar names tokens, so add --vocab to be sure.');
  return mismatchAt(text, offset, `${faultAt(text, offset)} Expected ${listOf(expected)}.`);
}

function faultAt(text: string, offset: number): string {
  const [character] = text.slice(offset);
  return character ? `${JSON.stringify(character)} cannot come here.` : 'it ends too soon.';
}

function mismatchAt(text: string, from: number, message: string): Diagnostic {
  return locate([{ severity: 'error', code: 'text_mismatch', message, span: { from, to: from } }], text)[0];
}
