import { chars, choice, literal, sequence } from '../../ir/build.ts';
import { charSet, codePointsOf } from '../../ir/char-set.ts';
import type { Expression } from '../../ir/expression.ts';
import { anchoredExpression } from '../regex/anchors.ts';
import { Refusal } from '../regex/findings.ts';
import { parseRust } from '../regex/rust.ts';
import type { Tree } from '../regex/tree.ts';
import { withOtherCases } from '../regex/unicode.ts';
import { COMMON } from './common.ts';
import { finding } from './findings.ts';
import type { Effort } from './lexing/terminal.ts';
import type { Leaf } from './parser.ts';
import { scan } from './scanner.ts';

const MOST_TOKEN_IDS = 1000;

/** A string, a range or a regex. @throws {Refusal} */
export function readText(leaf: Leaf, effort: Effort): Expression {
  const spend = (steps: number): void => effort.spend(steps);
  const { kind, text, span } = leaf;
  if (kind === 'common')
    return anchoredExpression(parseRust(COMMON.get(text) as string, '', spend), false, []);
  if (kind === 'regex') return readRegex(leaf, spend);
  if (kind === 'range') {
    const [first, , last] = scan(text);
    const [from, to] = [first, last].map((end) => codePointsOf(valueOf(end.text, leaf)));
    if (from.length !== 1 || to.length !== 1 || from[0] > to[0])
      throw new Refusal(finding('syntax_range', span, text));
    return chars(charSet([[from[0], to[0]]]));
  }
  if (!text.endsWith('"i')) return literal(valueOf(text, leaf));
  const codes = codePointsOf(valueOf(text.slice(0, -1), leaf));
  spend(200 * codes.filter((code) => code > 0x7f).length);
  return sequence(codes.map((code) => chars(withOtherCases([code, code], true))));
}

function valueOf(string: string, { text, span }: Leaf): string {
  try {
    const value = JSON.parse(
      string.replace(/\\./g, (escape) => (escape === '\\x' ? '\\u00' : escape)),
    ) as string;
    if (value.isWellFormed()) return value;
  } catch {
    // Reported below, in Lark's terms.
  }
  throw new Refusal(finding('syntax_string', span, text));
}

function readRegex({ text, span }: Leaf, spend: (steps: number) => void): Expression {
  const end = text.lastIndexOf('/');
  let tree: Tree;
  try {
    tree = parseRust(text.slice(1, end), text.slice(end + 1), spend);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { from = 0, to = 0 } = error.finding.span ?? {};
    throw new Refusal({ ...error.finding, span: { from: span.from + 1 + from, to: span.from + 1 + to } });
  }
  if (!hasAnchorsAtEnds(tree, true, true)) throw new Refusal(finding('syntax_anchor', span, text));
  return anchoredExpression(tree, false, []);
}

function hasAnchorsAtEnds(tree: Tree, isFirst: boolean, isLast: boolean): boolean {
  if (!tree.holds) return true;
  if (!('items' in tree)) return tree.kind === 'start' ? isFirst : tree.kind === 'end' && isLast;
  const isChoice = tree.kind === 'choice';
  return tree.items.every((item, i, { length }) =>
    hasAnchorsAtEnds(item, isFirst && (isChoice || i === 0), isLast && (isChoice || i === length - 1)),
  );
}

/** `<name>`, or a list of ids and their ranges. @throws {Refusal} */
export function readToken({ text, span }: Leaf): Expression {
  const one = (token: string | number): Expression => ({ kind: 'token', token, negated: false });
  if (!/^<\[.*\]>$/.test(text)) return one(text);
  const ids: number[] = [];
  for (const range of text.slice(2, -2).split(',')) {
    const [, first, last = first] = /^(\d{1,9})(?:-(\d{1,9}))?$/.exec(range) ?? [];
    const count = Number(last) - Number(first) + 1;
    if (!(count > 0 && ids.length + count <= MOST_TOKEN_IDS))
      throw new Refusal(finding('lark_unsupported', span, text, 'tokens'));
    for (let i = 0; i < count; i++) ids.push(Number(first) + i);
  }
  return choice(ids.map(one));
}
