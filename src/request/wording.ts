import { EngineError, type EngineErrorCode } from './engine-error.ts';

export type Path = readonly (string | number)[];

/** A field of a request, or an option of the engine, that a message names. Advice may give it a `value`. */
export interface Field {
  path: Path;
  value?: string;
}

/** A message that keeps its fields apart from its text, so that the routes, the command and the page can rename them. */
export type Wording = readonly (string | Field)[];

/** A surface's own name for a field. Undefined leaves the library's. */
export type Namer = (field: Field) => string | undefined;

export function field(...path: Path): Field {
  return { path };
}

/** The tag of a template that names fields. */
export function words(texts: TemplateStringsArray, ...parts: (string | number | Field | Wording)[]): Wording {
  return texts.flatMap((text, index) => {
    const part = parts[index] ?? [];
    return [text, typeof part === 'number' ? String(part) : part].flat();
  });
}

/** As in `messages[2].role`. */
export function spellPath([first, ...rest]: Path): string {
  return first + rest.map((key) => (/^[a-z_$]/i.test(`${key}`) ? `.${key}` : `[${key}]`)).join('');
}

export function spell(wording: Wording, nameOf?: Namer): string {
  const inLibrary = ({ path, value }: Field): string =>
    value === undefined ? `"${spellPath(path)}"` : `${spellPath(path)}: '${value}'`;
  return wording
    .map((part) => (typeof part === 'string' ? part : (nameOf?.(part) ?? inLibrary(part))))
    .join('');
}

/** The path of the first field that is named, which in a refusal is the one at fault. */
export function firstPathOf(wording: Wording): Path | undefined {
  return wording.find((part) => typeof part !== 'string')?.path;
}

/** An `EngineError` whose message names fields. */
export class WordedError extends EngineError {
  readonly #wording: Wording;

  constructor(code: EngineErrorCode, wording: Wording, path?: Path, options?: ErrorOptions) {
    super(code, spell(wording), { ...options, path });
    this.#wording = wording;
  }

  get wording(): Wording {
    return this.#wording;
  }
}

export function wordingOf(error: Error): Wording {
  return error instanceof WordedError ? error.wording : [error.message];
}

export function invalidRequest(message: string | Wording, path?: Path): EngineError {
  const wording = [message].flat();
  return new WordedError('invalid_request', wording, path ?? firstPathOf(wording));
}
