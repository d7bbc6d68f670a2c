import { readText } from '../store/file-store.ts';
import type { Shelf } from '../store/shelf.ts';
import { SPECIAL_TOKENS, TOOL_TEMPLATE } from '../tokenizer-config.ts';

/** A copy in the store's first layout has no record of these, and opens without them. */
export const LATER_FILES = [SPECIAL_TOKENS, TOOL_TEMPLATE];
/** Many models lack these. Their absence is stored too, so that a stored model loads with no network. */
const OPTIONAL_FILES = new Set([
  'generation_config.json',
  'tokenizer_config.json',
  'chat_template.jinja',
  'model.safetensors.index.json',
  ...LATER_FILES,
]);

/** A mark that reads `404` is of the first kind, which was also written after a passing refusal. */
const markFor = (isPlain: boolean): string => JSON.stringify({ version: 2, isPlain });

/** The marks, `NAME.absent`, of the files that a stored model does without. */
export interface Absences {
  has(name: string): Promise<boolean>;
  /** Whether it is marked, though its host has not plainly said that it lacks it. Such a file is asked for again. */
  doubts(name: string): Promise<boolean>;
  mark(name: string, isPlain: boolean): Promise<void>;
  remove(name: string): Promise<void>;
}

export function absencesOn(shelf: Shelf, urlOf: (name: string) => URL): Absences {
  const markOf = (name: string): URL => urlOf(`${name}.absent`);
  return {
    has: async (name) => Boolean(await shelf.open(markOf(name))),
    async doubts(name) {
      const file = await shelf.open(markOf(name));
      return file !== undefined && (await readText(file)) !== markFor(true);
    },
    async mark(name, isPlain) {
      if (OPTIONAL_FILES.has(name))
        await shelf.write(markOf(name), [new TextEncoder().encode(markFor(isPlain))]);
    },
    remove: (name) => shelf.remove(markOf(name)),
  };
}
