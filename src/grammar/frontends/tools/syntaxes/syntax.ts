import type { Json, JsonObject } from '../../json-schema/document/json.ts';
import type { Spelling } from '../../json-schema/index.ts';
import type { Input, Parsing } from '../parsing/input.ts';

export type { Json, JsonObject };

/** Judges JSON text by one tool's schema, with the keys in any order. */
export interface ArgumentJudge {
  accepts(json: string): boolean;
  acceptsStart(json: string): boolean;
}

/** How a format spells the arguments of a call. */
export interface ArgumentSyntax {
  name: 'json' | 'keywords' | 'marked' | 'tags';
  /** What stands around a string, if that is no quote. */
  mark?: string;
  /** Absent for JSON. */
  layout?: Spelling['layout'];
  /** Reads what the layout allows, and hands it on as JSON text. */
  read(input: Input, emit: (json: string) => void, judge: ArgumentJudge): Parsing;
  write(values: JsonObject): string;
}
