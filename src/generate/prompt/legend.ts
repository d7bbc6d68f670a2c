import { escapeRegex } from '../../grammar/frontends/regex/escape.ts';
import { codesAmong } from './codes.ts';

/** What prose such as "The team. A = billing, B = delivery" says. */
export interface Legend {
  /** For each label, and empty for one that it leaves out. */
  descriptions: string[];
  /** The prose before it. */
  rest: string;
}

/** What may stand between a label and its description. One legend keeps to one of them. */
const MARKS = [/ ?(?:[=:→]|[=-]>) ?/, / [-–—] /, /\) /, /\. /, / \(/];
/** These also join ordinary sentences, as in "A is better than B". */
const WORDS = / (?:means|stands for|is for|is|for|if|when) /;

/** Undefined unless each code is explained exactly once, and all in one way. */
export function readLegend(text: string, labels: readonly string[]): Legend | undefined {
  const codes = codesAmong(labels);
  for (const link of [...MARKS, WORDS]) {
    const found = labels.map((label) => [...text.matchAll(entryPattern(label, link))]);
    if (!found.every(({ length }, at) => length === 1 || (length === 0 && !codes.includes(labels[at]))))
      continue;
    const starts = found.flat().map(({ index }) => index);
    const descriptions = found.map(([match]) => {
      if (!match) return '';
      const end = Math.min(...starts.filter((start) => start > match.index));
      return tidied(text.slice(match.index + match[0].length, end));
    });
    const isClear = (description: string, at: number): boolean =>
      found[at].length === 0 ||
      (description !== '' && !(link === WORDS && codes.some((code) => namesCode(description, code))));
    if (starts.length > 1 && descriptions.every(isClear)) {
      const before = text.slice(0, Math.min(...starts));
      return { descriptions, rest: before.replace(/(?:^|(?<=[.?!] ))use $|[\s:,;(*•–—-]+$/i, '').trim() };
    }
  }
  return undefined;
}

/** Whether `text` has the code as a word of its own. */
export function namesCode(text: string, code: string): boolean {
  return new RegExp(`(?<![\\p{L}\\p{N}])${escapeRegex(code)}(?![\\p{L}\\p{N}])`, 'u').test(text);
}

function entryPattern(label: string, link: RegExp): RegExp {
  return new RegExp(`(?<=^|[\\s,;:|(])["'\`*(]*${escapeRegex(label)}["'\`*]*${link.source}`, 'gu');
}

/** The first sentence, without what joins it to the next entry. */
function tidied(text: string): string {
  const sentence = text.split(/(?<=\p{L}{2}|[)"'])\.(?: (?=\p{Lu})|$)/u)[0];
  const bare = sentence.replace(/(?:[\s,;.|/*•–—-]|(?<=\s)(?:and|or|use)(?=\s))+$/i, '');
  const isUnopened = bare.endsWith(')') && !bare.includes('(');
  return (isUnopened ? bare.slice(0, -1) : bare).replace(/^(["'`])(.*)\1$/, '$2').trim();
}
