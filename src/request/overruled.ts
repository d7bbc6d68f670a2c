import { field, WordedError, words, type Wording } from './wording.ts';

/** A value, or a stretch of text, that is not what the model meant. */
export interface Overruled {
  /** Where the value is, or would have been, in the answer or in a call's arguments. Empty without a schema. */
  pointer: string;
  /** The index in `toolCalls`, if the value is an argument. */
  call?: number;
  /** Under a grammar or a regex: where the stretch starts and ends in `text`, in UTF-16 units. */
  span?: [from: number, to: number];
  /** What the model wrote there when it was left free. A string has no quotes or escapes. */
  wanted: string;
  /** How much of the model's probability the constraint removed where the two parted. */
  probability: number;
}

/** What is known of one string, number, boolean or null in an answer. */
export interface FieldReport {
  /** The model's probability for this value, among those that the constraint allowed. */
  confidence: number;
  /** For an `x-quote` string: where it is in the request's `source`, in UTF-16 units. */
  span?: [from: number, to: number];
}

/** No valid value is the one that the model meant, and the request does not settle for another. */
export class OverruledError extends WordedError {
  declare readonly code: 'value_out_of_range' | 'value_overruled';
  override readonly pointer: string;
  override readonly wanted: string;

  constructor(
    code: OverruledError['code'],
    wording: Wording,
    { pointer, wanted }: Pick<Overruled, 'pointer' | 'wanted'>,
  ) {
    super(code, wording);
    this.pointer = pointer;
    this.wanted = wanted;
  }
}

/** `isOutOfRange` is for a required number that the model was copying from the input. */
export function overruledError(overruled: Overruled, isOutOfRange = false): OverruledError {
  const { pointer, call, span, wanted } = overruled;
  const whole = call === undefined ? 'the answer' : 'the arguments';
  const where = span ? `at offset ${span[0]}` : `for ${pointer || whole}`;
  const wish = isOutOfRange ? wanted : JSON.stringify(wanted);
  const report = { ...field('whenOverruled'), value: 'report' };
  const wording = isOutOfRange
    ? words`The input gives ${wish} ${where}, which the schema does not allow. Widen the schema, let the field be null or left out, or use ${report} to get a valid value anyway.`
    : words`The model wanted ${wish} ${where}, which the constraint does not allow. Loosen the constraint, or use ${report} to get a valid answer anyway.`;
  return new OverruledError(isOutOfRange ? 'value_out_of_range' : 'value_overruled', wording, overruled);
}
