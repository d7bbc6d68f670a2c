import { findNodeAtLocation, parseTree, type Node } from 'jsonc-parser';
import { keysOf } from '../../../grammar/frontends/json-schema/document/pointer.ts';
import type { FieldReport, Overruled } from '../../../request/overruled.ts';
import { inQuotes } from '../tokens/spelling.ts';
import type { TextMark } from './pieces.ts';

/** What a result says of an answer's value, or of one call's arguments. */
export interface Reports {
  overruled: readonly Overruled[];
  fields?: Record<string, FieldReport>;
}

/** Below this, the model gave the other allowed values a fair chance. */
export const SURE_FROM = 0.7;

/** Rounded down, so that nothing reads as certain, or as sure, that is not. */
export function confidenceOf(confidence: number): string {
  return `${Math.floor(100 * confidence + 1e-9)}%`;
}

/** As in `items[2].price`. */
export function fieldNameOf(pointer: string): string {
  const steps = keysOf(pointer).map((key, index) =>
    /^\d{1,3}$/.test(key) ? `[${key}]` : index > 0 ? `.${key}` : key,
  );
  return steps.join('') || 'value';
}

export function wishOf({ wanted }: Pick<Overruled, 'wanted'>): string {
  return wanted === '' ? 'the model wanted to write nothing there' : `the model wanted ${inQuotes(wanted)}`;
}

/** Those of one call, or with no `call` those of the answer. */
export function overruledIn(overruled: readonly Overruled[] = [], call?: number): Overruled[] {
  return overruled.filter((entry) => entry.call === call);
}

/** The value that a pointer leads to. If there is none, the innermost one on the way. */
function locate(root: Node, pointer: string): { node: Node; missingKey?: string } {
  let node = root;
  for (const key of keysOf(pointer)) {
    const inner = findNodeAtLocation(node, [node.type === 'array' ? Number(key) : key]);
    if (!inner) return { node, missingKey: key };
    node = inner;
  }
  return { node };
}

/** The text of the value at a pointer, if the JSON has one there. */
export function textAt(json: string, pointer: string): string | undefined {
  const root = parseTree(json);
  const found = root && locate(root, pointer);
  if (!found || found.missingKey !== undefined) return undefined;
  return json.slice(found.node.offset, found.node.offset + found.node.length);
}

/** Marks each field that is reported on, in a value's JSON text. */
export function valueMarks(json: string, { overruled, fields = {} }: Reports): TextMark[] {
  const root = parseTree(json);
  if (!root) return [];
  const changed = overruled.map((entry): TextMark => {
    const { pointer } = entry;
    const { node, missingKey } = locate(root, pointer);
    const mark = { pointer, look: 'overruled', title: `Overruled: ${wishOf(entry)}` } as const;
    const to = node.offset + node.length;
    if (missingKey === undefined) return { ...mark, from: node.offset, to, note: 'overruled' };
    return { ...mark, from: to, to, note: `${fieldNameOf(pointer)} left out` };
  });
  // An overruled value is the likeliest of the valid ones, which says nothing for it.
  const kept = Object.entries(fields).filter(
    ([pointer]) => !changed.some((mark) => mark.pointer === pointer),
  );
  const rated = kept.flatMap(([pointer, { confidence }]): TextMark[] => {
    const { node, missingKey } = locate(root, pointer);
    // An object or a list is as sure as what is in it.
    if (missingKey !== undefined || node.children?.length) return [];
    const percent = confidenceOf(confidence);
    const isSure = confidence >= SURE_FROM;
    return [
      {
        pointer,
        from: node.offset,
        to: node.offset + node.length,
        look: isSure ? 'plain' : 'unsure',
        title: `Confidence: ${percent}`,
        note: isSure ? percent : `unsure, ${percent}`,
      },
    ];
  });
  return [...changed, ...rated];
}

/** Marks, in the answer's text, what a grammar or a regex overruled. */
export function stretchMarks(overruled: readonly Overruled[]): TextMark[] {
  return overruledIn(overruled).flatMap((entry): TextMark[] => {
    if (!entry.span) return [];
    const [from, to] = entry.span;
    const note = from === to ? 'overruled' : undefined;
    return [{ from, to, look: 'overruled', title: `Overruled: ${wishOf(entry)}`, note }];
  });
}

/** Marks, in the source, where each quoted value was taken from. */
export function quoteMarks(fields: Reports['fields'] = {}): TextMark[] {
  return Object.entries(fields).flatMap(([pointer, { span }]): TextMark[] => {
    if (!span || span[0] === span[1]) return [];
    const name = fieldNameOf(pointer);
    return [{ pointer, from: span[0], to: span[1], look: 'quoted', title: `Quoted as ${name}`, note: name }];
  });
}
