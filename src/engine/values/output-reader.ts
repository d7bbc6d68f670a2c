import { EngineError, messageOf } from '../../request/engine-error.ts';
import { ValidationError } from '../../request/validation-error.ts';
import type { Validator } from '../../request/parse/parse-schema.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import type { ConstraintSpec } from '../../request/request.ts';
import type { DecodeEvent } from '../../request/result.ts';
import type { HostResult } from '../host/host.ts';
import type { GenerateResult, PartialEvent } from '../results.ts';
import { jsonSyntax } from './json-syntax.ts';
import type { Syntax } from './syntax.ts';
import { validateValue } from './validate-value.ts';

/** Adds values to the text of one request. It runs beside the caller, because a validator cannot be posted. */
export class OutputReader {
  readonly #spec: ConstraintSpec | undefined;
  readonly #validate: Validator | undefined;
  #syntax: Promise<Syntax | undefined> | undefined;
  #parsePartial: ((text: string) => unknown) | undefined;
  #text = '';

  constructor({ constraint, triggers }: ParsedRequest, validate: Validator | undefined) {
    // Under triggers, free text comes before the value.
    this.#spec = triggers.length === 0 ? constraint : undefined;
    this.#validate = validate;
  }

  /** Takes each event in turn. The text so far is parsed only if `partial` is read. */
  async withPartial(event: DecodeEvent): Promise<DecodeEvent | PartialEvent> {
    if (event.type !== 'text') return event;
    const text = (this.#text += event.text);
    const syntax = await this.#loadSyntax();
    if (!syntax) return event;
    const parsePartial = (this.#parsePartial ??= syntax.createPartialParser());
    let partial: unknown;
    return {
      ...event,
      get partial() {
        return (partial ??= parsePartial(text));
      },
    };
  }

  async withValue({ hasValue, ...result }: HostResult): Promise<GenerateResult> {
    const syntax = hasValue && (await this.#loadSyntax());
    if (!syntax) return result;
    try {
      const value = syntax.parse(result.text);
      return {
        ...result,
        value: this.#validate ? await validateValue(this.#validate, value, result.text) : value,
      };
    } catch (error) {
      // The cut is the likelier cause, and the result already reports it.
      if (error instanceof ValidationError && result.finishReason === 'length') return result;
      throw error;
    }
  }

  #loadSyntax(): Promise<Syntax | undefined> {
    return (this.#syntax ??= syntaxOf(this.#spec));
  }
}

async function syntaxOf(spec: ConstraintSpec | undefined): Promise<Syntax | undefined> {
  if (spec?.kind !== 'schema') return undefined;
  if (spec.options.as !== 'yaml') return jsonSyntax;
  try {
    return (await import('./yaml-syntax.ts')).yamlSyntax;
  } catch (cause) {
    const message = `The YAML reader could not be loaded: ${messageOf(cause)}.`;
    throw new EngineError('download_failed', message, { cause });
  }
}
