import type { FormatParts } from './parts.ts';
import type { ArgumentSyntax } from './syntaxes/syntax.ts';
import type { BoundedRegex } from './localai/bounded-regex.ts';

/** How one family of models writes calls. Each has a file in formats/, and a line in formats/index.ts. */
export interface ToolFormat<Name extends string = string> {
  name: Name;
  /** Whether a chat template's source asks for this format. */
  isUsedBy(template: string): boolean;
  syntax: ArgumentSyntax;
  /** All the calls of one reply. */
  calls(parallel: boolean): FormatParts;
  /** What commits a reply to calling. Default: all that comes before the first name. */
  opener?: FormatParts;
  /** The calls are plain JSON, which prose or an answer could hold too. They count only at the reply's start. */
  isBare?: boolean;
  /** There is no free text: a reply that calls nothing is wrapped in JSON too. */
  wrapsText?: boolean;
  /** The family's templates have a role for results, even those that leave calls to the assistant's text. */
  hasResultRole?: boolean;
  /** A token with which the model hands over after its calls, in place of its usual end token. */
  endOfCalls?: string;
  /** A token with which the model may go from its reasoning straight to a call. Others only speak of calls there. */
  openerInReasoning?: string;
}

/** Where free text may stand: instead of calls; before them too; or also after them. */
export type Prose = 'instead' | 'before' | 'around';

/** How a model replies when it is free to call or not. */
export interface ReplyStyle {
  format: ToolFormat;
  parallel: boolean;
  prose?: Prose;
  /** A tool of our own, whose one argument is text for the user. */
  noAction?: { name: string; description: string };
  /** Find calls in free text. Their groups are named by `keys`. */
  patterns?: { regexes: BoundedRegex[]; keys: [name: string, values: string] };
}
