import type { GenerateResult } from '../../engine/index.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Overruled } from '../../request/overruled.ts';
import { textAt } from './marks/reports.ts';

type Place = Pick<Overruled, 'pointer' | 'call' | 'span'>;

function writtenAt(
  { text, value, toolCalls }: GenerateResult,
  { pointer, call, span }: Place,
): string | undefined {
  if (span) return text.slice(0, span[1]);
  if (call === undefined) return textAt(value === undefined ? '' : writeExactJson(value), pointer);
  const made = toolCalls?.[call];
  return made && `${made.name} ${textAt(made.argumentsText, pointer)}`;
}

/**
 * The engine takes replayed tokens as given. So a value that a branch keeps would pass for the model's own, and for
 * certain, without what the earlier result said of it.
 */
export function withReportsOf(earlier: GenerateResult, result: GenerateResult): GenerateResult {
  const isKept = (place: Place): boolean => writtenAt(earlier, place) === writtenAt(result, place);
  const isListed = ({ pointer, call, span }: Place): boolean =>
    result.overruled.some(
      (own) => own.pointer === pointer && own.call === call && own.span?.[0] === span?.[0],
    );
  const overruled = [
    ...earlier.overruled.filter((entry) => isKept(entry) && !isListed(entry)),
    ...result.overruled,
  ];
  if (!result.fields) return { ...result, overruled };

  const fields = { ...result.fields };
  for (const [pointer, report] of Object.entries(earlier.fields ?? {})) {
    if (report.confidence < (fields[pointer]?.confidence ?? Infinity) && isKept({ pointer }))
      fields[pointer] = report;
  }
  return { ...result, overruled, fields };
}
