import { usageFailure } from '../command/failure.ts';

const FENCE = '"""';
/** A fence opens only at the start of a prompt or of a command's value. Elsewhere it is the user's text. */
const OPENING = /^\s*(\/set\s+\S+\s+|\/result\s+)?"""/;

/** What the user entered: one line, or several between triple quotes. */
export interface ReplInput {
  text: string;
  isCommand: boolean;
}

/** Joins lines into entries. */
export class EntryReader {
  #open: ReplInput | undefined;

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  /** The entry that `line` completes, if any. */
  push(line: string): ReplInput | undefined {
    if (this.#open) return this.#add(this.#open, line);
    const opening = OPENING.exec(line);
    if (!opening) return { text: line, isCommand: /^\s*\/(\?|[a-z]+)(\s|$)/.test(line) };
    const [whole, command = ''] = opening;
    const entry = (this.#open = { text: command, isCommand: command !== '' });
    return whole === line ? undefined : this.#add(entry, line.slice(whole.length));
  }

  discard(): void {
    this.#open = undefined;
  }

  end(): void {
    if (this.#open) throw usageFailure(`The input ended before the closing ${FENCE}.`);
  }

  #add(entry: ReplInput, line: string): ReplInput | undefined {
    const trimmed = line.trimEnd();
    if (!trimmed.endsWith(FENCE)) return void (entry.text += `${line}\n`);
    this.#open = undefined;
    return { ...entry, text: (entry.text + trimmed.slice(0, -FENCE.length)).replace(/\n$/, '') };
  }
}

/** The first word, and what follows it. */
export function splitWord(text: string): [word: string, rest: string] {
  const [, word, rest] = /^\s*(\S*)\s*(.*)$/s.exec(text) as RegExpExecArray;
  return [word, rest];
}
