import { isSpace, Mismatch, type Input, type Parsing } from './input.ts';
import {
  headsOf,
  ID,
  ID_LENGTH,
  NAME_CHARACTER,
  type Calls,
  type Either,
  type FormatParts,
} from '../parts.ts';
import { NO_ACTION_ARGUMENTS, WRAPPED_RESPONSE, type ReplyPlan } from '../plan.ts';
import { readJsonString, readJsonValue } from '../syntaxes/json.ts';
import type { ArgumentJudge } from '../syntaxes/syntax.ts';
import type { Transcript } from './transcript.ts';

export interface ReaderSetup {
  plan: ReplyPlan;
  /** By the name of each tool that may be called. */
  judges: ReadonlyMap<string, ArgumentJudge>;
  /** Whether a response is an answer that fits a schema, and not a string. */
  hasAnswer: boolean;
  input: Input;
  transcript: Transcript;
  /** Takes the free text, a character at a time. */
  onProse(char: string): void;
}

/** Reads a reply by the same parts that its grammar was made from. */
export class ReplyReader {
  readonly #setup: ReaderSetup;
  readonly #input: Input;
  readonly #transcript: Transcript;
  /** Of the call being read. There is none for the no-action tool. */
  #judge: ArgumentJudge | undefined;

  constructor(setup: ReaderSetup) {
    this.#setup = setup;
    this.#input = setup.input;
    this.#transcript = setup.transcript;
  }

  *read(): Parsing {
    const { plan } = this.#setup;
    if (plan.hasWrappedResponse && (yield* this.#input.sees(headsOf(WRAPPED_RESPONSE))))
      return yield* this.#parts(WRAPPED_RESPONSE);
    if ((plan.prose || plan.hasPlainAnswer) && !(yield* this.#prose(plan.callable.length > 0))) return;
    this.#transcript.dropSpace();
    yield* this.#parts(plan.calls);
    if (plan.prose === 'around') yield* this.#prose(false);
  }

  /** Tells whether it stopped at an opener. */
  *#prose(mayOpen: boolean): Parsing<boolean> {
    const { plan, onProse } = this.#setup;
    while ((yield* this.#input.peek()) !== '') {
      if (mayOpen && (yield* this.#input.sees(plan.opener))) return true;
      const char = yield* this.#input.next();
      if (plan.isAnchored && !isSpace(char)) mayOpen = false;
      onProse(char);
    }
    return false;
  }

  *#parts(parts: FormatParts): Parsing {
    const input = this.#input;
    for (const [at, part] of parts.entries()) {
      if (typeof part === 'string') yield* input.expect(part);
      else if (part.kind === 'space') yield* input.skipSpace();
      else if (part.kind === 'either') yield* this.#either(part, parts.slice(at + 1));
      else if (part.kind === 'calls') yield* this.#calls(part);
      else if (part.kind === 'name') yield* this.#name(parts.includes(ID));
      else if (part.kind === 'id') yield* this.#id();
      else if (part.kind === 'arguments') yield* this.#arguments();
      else yield* this.#response();
    }
  }

  *#either({ options }: Either, rest: FormatParts): Parsing {
    for (const option of options) {
      if (yield* this.#input.sees(headsOf([...option, ...rest]))) return yield* this.#parts(option);
    }
    throw new Mismatch();
  }

  *#calls({ call, separator }: Calls): Parsing {
    const another = separator ? headsOf([...separator, ...call]) : [];
    for (;;) {
      yield* this.#parts(call);
      this.#transcript.closeCall(true);
      if (!separator || !(yield* this.#input.sees(another))) return;
      yield* this.#parts(separator);
    }
  }

  *#name(awaitsId: boolean): Parsing {
    const { plan, judges } = this.#setup;
    const input = this.#input;
    let name = '';
    for (
      let unit = yield* input.peek();
      NAME_CHARACTER.test(unit) || !unit.isWellFormed();
      unit = yield* input.peek()
    )
      name += yield* input.next();
    this.#judge = judges.get(name);
    if (this.#judge) this.#transcript.openCall(name, awaitsId);
    else if (name !== plan.noAction?.name) throw new Mismatch();
  }

  *#id(): Parsing {
    let id = '';
    while (id.length < ID_LENGTH) id += yield* this.#input.next();
    this.#transcript.setId(id);
  }

  #arguments(): Parsing {
    if (!this.#judge) return this.#parts(NO_ACTION_ARGUMENTS);
    return this.#setup.plan.format.syntax.read(
      this.#input,
      (json) => this.#transcript.addArguments(json),
      this.#judge,
    );
  }

  #response(): Parsing {
    const read = this.#setup.hasAnswer ? readJsonValue : readJsonString;
    return read(this.#input, (text) => this.#transcript.addText(text));
  }
}
