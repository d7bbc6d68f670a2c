import type { Lexeme } from '../lexer.ts';

// How unlike a hand-written rule its parentheses make it. bench/editor/omissions.ts measures these weights.

const UNREADABLE = 5;

interface Group {
  /** The index of its `(`. */
  open: number;
  /** How many items each alternative has so far. */
  lengths: number[];
  spansLines: boolean;
}

/** `gaps[index]` is the text before `items[index]`. */
function oddnessOfGroup(
  items: Lexeme[],
  gaps: string[],
  { open, lengths, spansLines }: Group,
  close: number,
): number {
  const [before, after] = [items[open - 1], items[close + 1] as Lexeme | undefined];
  const [afterOpen, beforeClose] = [gaps[open + 1], gaps[close]];
  let oddness = 0.01 * Math.min(close - open, 40);

  if (afterOpen.includes('\n') !== beforeClose.includes('\n')) oddness += 2;
  else if (!afterOpen.includes('\n'))
    oddness += 0.6 * Number(spansLines) + Number(!afterOpen !== !beforeClose);
  if (gaps[open] === '' && before.kind !== 'open') oddness += 0.5;

  // Parentheses that change nothing are seldom written.
  const isWholeAlternative =
    ['define', 'bar', 'open'].includes(before.kind) && (!after || ['bar', 'close'].includes(after.kind));
  if (after?.kind !== 'repeat' && (lengths.length === 1 || isWholeAlternative))
    oddness += isWholeAlternative ? 0.8 : 1;
  if (lengths.length === 1 && lengths[0] === 1) oddness += 1;
  if (lengths.includes(0)) oddness += 3;
  if (lengths.length > 1)
    oddness += 0.15 * Math.min(4, Math.max(...lengths.slice(0, 50)) - Math.min(...lengths.slice(0, 50)));
  // As in `item ("," item)*`.
  if (after?.kind === 'repeat' && before.text === items[close - 1].text) oddness -= 0.4;
  if (items[open + 1].kind === 'literal') oddness -= 0.1;
  // A literal that leads into a group, as in `"\\" (a | b)`.
  if (before.kind === 'literal' && lengths.length > 1) oddness -= 0.1;
  return oddness;
}

/** `items` are a rule's lexemes from its `::=` on, without line breaks. The next rule starts at the offset `end`. */
export function oddnessOfGroups(source: string, items: Lexeme[], end: number): number {
  const gaps = items.map(({ span }, index) =>
    index > 0 ? source.slice(items[index - 1].span.to, span.from) : '',
  );
  const groups: Group[] = [];
  // A parenthesis that was deleted leaves behind the space that stood before it.
  const leftSpace = (gap: string): number =>
    0.5 * Number(/^ {2}$|(?<!#.*)[ \t]\r?\n/.test(gap.slice(0, 200)));
  let oddness = leftSpace(source.slice(items[items.length - 1].span.to, end));
  for (let index = 1; index < items.length; index++) {
    const [{ kind }, previous, gap, group] = [
      items[index],
      items[index - 1].kind,
      gaps[index],
      groups.at(-1),
    ];
    if (gap.length > 1) oddness += leftSpace(gap);
    if (gap.includes('\n')) {
      if (group) group.spansLines = true;
      else if (kind !== 'bar' && previous !== 'bar' && previous !== 'define') oddness += UNREADABLE;
    }
    if (kind === 'repeat') {
      if (previous === 'open' || previous === 'bar' || previous === 'define') oddness += UNREADABLE;
      else if (gap !== '' || previous === 'repeat') oddness += 2;
    } else if (kind === 'bar') group?.lengths.push(0);
    else if (kind === 'close') {
      if (!group) continue;
      groups.pop();
      oddness += oddnessOfGroup(items, gaps, group, index);
      if (group.spansLines && groups.length > 0) groups[groups.length - 1].spansLines = true;
    } else {
      if (group) group.lengths[group.lengths.length - 1]++;
      if (previous === 'close' && gap === '') oddness += 0.5;
      if (kind === 'open') groups.push({ open: index, lengths: [0], spansLines: false });
    }
  }
  return oddness;
}
