import { keysOf } from '../../grammar/frontends/json-schema/document/pointer.ts';
import type { Sequence } from '../../model/sequence.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import { MeaningScorer } from '../choose/meaning-scores.ts';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { takeCodedFields, type CodedField } from '../prompt/outline/coded-fields.ts';
import { outlineOf } from '../prompt/outline/outline.ts';
import { DEEPEST } from '../prompt/outline/write-outline.ts';
import { asksByMeaning } from '../prompt/prompt.ts';
import { pointerAt, type Place } from './place.ts';

export interface CodedValue extends CodedField {
  scorer: MeaningScorer;
}

/** The values of one answer that are codes, and are chosen by what they stand for. */
export class CodedValues {
  readonly #request: ParsedRequest;
  readonly #values: CodedValue[];

  constructor(request: ParsedRequest, format: ChatFormat) {
    const { constraint } = request;
    const fields =
      constraint?.kind === 'schema' && asksByMeaning(request, format)
        ? takeCodedFields(outlineOf(constraint.source, DEEPEST, constraint.options.documents))
        : [];
    this.#request = request;
    this.#values = fields.map((field) => {
      const meanings = field.codes.map(({ meaning }) => meaning);
      return { ...field, scorer: new MeaningScorer(format, meanings) };
    });
  }

  /** Comes before the prompt is read. */
  async prepare(sequence: Sequence, signal: AbortSignal): Promise<void> {
    for (const { scorer, path, isAlone } of this.#values)
      await scorer.prepare(
        this.#request,
        isAlone ? '' : `{${JSON.stringify(path.at(-1))}: `,
        sequence,
        signal,
      );
  }

  /** The one that is being written at `place`. */
  at(place: Place): CodedValue | undefined {
    if (this.#values.length === 0 || (place.part !== 'lead' && place.part !== 'scalar')) return undefined;
    const keys = keysOf(pointerAt(place));
    return this.#values.find(
      ({ path }) => path.length === keys.length && path.every((key, at) => key === null || key === keys[at]),
    );
  }
}
