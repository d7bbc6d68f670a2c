import type { SchemaOptions, Trigger } from '../../src/grammar/index.ts';
import type { Kind } from '../../src/ui/constraint.ts';

/** Sources are made on demand, since all of them together would fill the heap that is being measured. */
export interface Case {
  name: string;
  kind: Kind;
  /** A schema or tools are JSON or YAML text. */
  source: () => string;
  /** The output to judge and to follow with masks. Without it, a sample. */
  text?: () => string;
  options?: SchemaOptions;
  triggers?: () => Trigger[];
  /** A LocalAI `response_regex`, to be run on the text. */
  responseRegex?: string;
  /** It is within every limit, so a refusal is a failure too. */
  isOrdinary?: boolean;
  /** It has no GBNF, so that refusal is no failure, and its ending is checked after each byte. */
  needsMemory?: boolean;
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function nest(depth: number, open: string, core: string, close: string): string {
  return open.repeat(depth) + core + close.repeat(depth);
}

/** The same irregular text of two letters every time. */
export function coinFlips(length: number): string {
  let state = 1;
  return times(length, () => ((state = (state * 48271) % 0x7fffffff) & 64 ? 'a' : 'b')).join('');
}
