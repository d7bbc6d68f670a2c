import type { Overruled } from '../../request/overruled.ts';
import type { Completion } from '../../request/result.ts';

/** A sentence for each value that is not what the model meant. */
export function describeOverruled({ overruled, toolCalls }: Completion): string[] {
  function placeOf({ pointer, call, span }: Overruled): string {
    if (span) return `the text from offset ${span[0]} to ${span[1]}`;
    const whole = call === undefined ? 'the answer' : `the call of ${toolCalls?.[call].name}`;
    return pointer === '' ? whole : `${JSON.stringify(pointer)} in ${whole}`;
  }
  return overruled.map(
    (entry) =>
      `The constraint overruled ${placeOf(entry)}: the model wanted ${JSON.stringify(entry.wanted)}.`,
  );
}
