import type { DraftState } from './notations/notation.ts';
import { folded } from './respell/index.ts';

/** So many words of a longer text stand for all of it. */
const OPENING_WORDS = 4;
/** A number is one word, with its sign and its separators. */
const WORD = /(?:(?<![\p{L}\p{N}])[-−])?\d+(?:[.,]\d+)*|[\p{L}\p{M}]+/gu;
/** A whole sentence, and more than a greeting or a title. */
const STATEMENT = /(?:\S+ +){3}\S{4,}\.(?=\s)/;
const DENIAL = /\b(?:not|never|neither|cannot)\b|n['’]t\b/i;

/** Whether the last sentence of `text` may deny what it goes on to name. */
export function endsInDenial(text: string): boolean {
  return DENIAL.test(text.split(/[.!?:]\s/).at(-1) as string);
}

/** The first line of a draft, as far as its first statement goes. */
export function openingOf(draft: string): string {
  const [line] = draft.trim().split('\n');
  const statement = STATEMENT.exec(line);
  return statement ? line.slice(0, statement.index + statement[0].length) : line;
}

/** Whether a free draft comes to the words that `text` starts with. Undefined if its first statement is not over. */
export function isSaidIn(draft: string, text: string, state: DraftState): boolean | undefined {
  const keyOf = ([word]: RegExpExecArray): string => folded(word).replace(/,(?=\d{3}\b)/g, '');
  const sought = [...text.matchAll(WORD)].slice(0, OPENING_WORDS).map(keyOf);
  // The last word may not be whole yet.
  const whole = state === 'ended' ? draft : draft.replace(/\S*$/, '');
  const words = [...whole.matchAll(WORD)];
  const isSaid = words.some(
    ({ index }, from) =>
      sought.length > 0 &&
      sought.every((key, at) => from + at < words.length && keyOf(words[from + at]) === key) &&
      !endsInDenial(draft.slice(0, index)),
  );
  return isSaid || (state === 'open' && !STATEMENT.test(draft) ? undefined : false);
}
