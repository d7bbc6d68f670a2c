// A slow, obvious recogniser that shares no code with the engine.

import { isUtf8 } from 'node:buffer';

export type Node =
  | { type: 'text'; text: string }
  | { type: 'class'; ranges: [number, number][]; negated: boolean }
  | { type: 'token'; id: number; negated: boolean }
  | { type: 'rule'; index: number }
  | { type: 'sequence' | 'choice'; items: Node[] }
  | { type: 'repeat'; item: Node; min: number; max: number };

/** One character of output. A character that is still unfinished has several candidates. */
type Step = { from: number; to: number };

export interface TokenizedOutput {
  steps: (Step | 'control')[];
  /** Whole tokens, by the steps that they cover. */
  tokens: { id: number; start: number; end: number; control: boolean }[];
}

/** Bit j of row i: the node can match from position i to position j. */
type Relation = number[];

/** A row has a bit for each position. */
export const MOST_STEPS = 30;

const bit = (position: number) => 1 << position;

function chain(first: Relation, second: Relation): Relation {
  return first.map((row) => {
    let ends = 0;
    for (let j = 0; row >> j !== 0; j++) if (row & bit(j)) ends |= second[j];
    return ends;
  });
}

function classMatches({ ranges, negated }: Node & { type: 'class' }, { from, to }: Step) {
  const fits = (char: number) => ranges.some(([low, high]) => char >= low && char <= high) !== negated;
  if (from === to) return fits(from);
  if (fits(from) || fits(to)) return true;
  // Membership changes only next to the bounds, so those are the characters worth trying.
  const candidates = [0xe000, ...ranges.flatMap(([low, high]) => [low - 1, low, high, high + 1])];
  return candidates
    .filter((char) => char >= from && char <= to && (char < 0xd800 || char > 0xdfff))
    .some(fits);
}

/** Whether rule 0 matches the output or, if `open`, the output and then anything. */
export function derives(rules: Node[], { steps, tokens }: TokenizedOutput, open: boolean): boolean {
  const last = steps.length;
  if (last > MOST_STEPS) throw new RangeError(`An output of ${last} characters is too long to judge.`);
  const none: Relation = [...steps, 'end'].map(() => 0);
  const relation = (row: (from: number) => number): Relation => none.map((_, i) => row(i));
  const union = (a: Relation, b: Relation) => relation((i) => a[i] | b[i]);
  const same = (a: Relation, b: Relation) => a.every((row, i) => row === b[i]);
  const identity = relation(bit);
  const known = rules.map(() => none);

  const character = (char: number) =>
    relation((i) => {
      if (i === last) return open ? bit(last) : 0;
      const step = steps[i];
      return step !== 'control' && step.from <= char && char <= step.to ? bit(i + 1) : 0;
    });

  /** Only what names a rule can change from one round to the next. */
  const leaves = new Map<Node, Relation>();
  function spans(node: Node): Relation {
    const found = leaves.get(node) ?? findSpans(node);
    if (node.type === 'class' || node.type === 'text') leaves.set(node, found);
    return found;
  }

  function findSpans(node: Node): Relation {
    switch (node.type) {
      case 'class':
        return relation((i) => {
          if (i === last) return open && classMatches(node, { from: 0, to: 0x10ffff }) ? bit(last) : 0;
          const step = steps[i];
          return step !== 'control' && classMatches(node, step) ? bit(i + 1) : 0;
        });
      case 'text':
        return [...node.text].map((char) => character(char.codePointAt(0) as number)).reduce(chain, identity);
      case 'token':
        return relation((i) => {
          if (i === last) return open ? bit(last) : 0;
          const token = tokens.find(({ start }) => start === i);
          const fits =
            token && (node.negated ? token.id !== node.id && !token.control : token.id === node.id);
          return fits ? bit(token.end) : 0;
        });
      case 'rule':
        return known[node.index];
      case 'sequence':
        return node.items.map(spans).reduce(chain, identity);
      case 'choice':
        return node.items.map(spans).reduce(union, none);
      case 'repeat': {
        const once = spans(node.item);
        let result = identity;
        for (let count = 0; count < node.min; count++) result = chain(result, once);
        for (let count = node.min; count < node.max; count++) {
          const more = union(result, chain(result, once));
          if (same(more, result)) break;
          result = more;
        }
        return result;
      }
    }
  }

  for (let changed = true; changed;) {
    changed = false;
    rules.forEach((rule, index) => {
      const found = spans(rule);
      changed ||= !same(found, known[index]);
      known[index] = found;
    });
  }
  return (known[0][0] & bit(last)) !== 0;
}

const codePointsOf = (text: string) => [...text].map((char) => char.codePointAt(0) as number);

function decode(bytes: number[]): string | undefined {
  const buffer = Buffer.from(bytes);
  return isUtf8(buffer) ? buffer.toString() : undefined;
}

/** The characters that `bytes` spell, or undefined if no valid UTF-8 starts with them. */
export function stepsOf(bytes: number[]): Step[] | undefined {
  const whole = decode(bytes);
  if (whole !== undefined) return codePointsOf(whole).map((char) => ({ from: char, to: char }));
  const complete = (fillers: number[], pad: number) => {
    for (const count of [1, 2, 3]) {
      for (const filler of fillers) {
        const text = decode([...bytes, ...[filler, pad, pad].slice(0, count)]);
        if (text !== undefined) return codePointsOf(text);
      }
    }
  };
  const least = complete([0x80, 0x90, 0xa0], 0x80);
  const greatest = least && complete([0xbf, 0x9f, 0x8f], 0xbf);
  return least && greatest && least.map((from, index) => ({ from, to: greatest[index] }));
}
