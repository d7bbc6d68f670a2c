import type { Choice } from '../../request/parse/parse-choose.ts';
import { shortened } from './outline/write-outline.ts';

/** As "B", "7", "Q12" and "XKQ" are: two letters at most, or a few with a digit or without a vowel. */
const CODE =
  /^(?:[^\p{L}]*(?:[a-z][^\p{L}]*){0,2}|(?=.*\d)[^\p{L}]*(?:[a-z][^\p{L}]*){1,4}|[b-df-hj-np-tv-xz]{3,4})$/iu;
/** As in "label_1" or "Class B". */
const STEM = /^\p{L}+[^\p{L}]/u;
/** The start of a longer description tells it from the others, and each token costs time. */
const LONGEST_MEANING = 100;

/** Which of the labels say nothing by themselves. */
export function codesAmong(labels: readonly string[]): string[] {
  const stem = labels.length > 1 ? (STEM.exec(labels[0])?.[0] ?? '') : '';
  const from = labels.every((label) => label.startsWith(stem)) ? stem.length : 0;
  return labels.filter((label) => CODE.test(label.slice(from)));
}

/** What each label stands for, if most of them are codes and each code has a description of its own. */
export function meaningsOf(choices: readonly Choice[]): string[] | undefined {
  const codes = new Set(codesAmong(choices.map(({ label }) => label)));
  if (choices.length < 2 || codes.size * 2 <= choices.length) return undefined;
  const whole = choices.map(
    ({ label, description }) => description.trim() || (codes.has(label) ? '' : label),
  );
  const short = whole.map((meaning) => shortened(meaning, LONGEST_MEANING));
  return [short, whole].find((texts) => !texts.includes('') && new Set(texts).size === texts.length);
}
