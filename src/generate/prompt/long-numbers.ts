import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';

export const JSON_STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/g;
const STRING_OR_LONG_NUMBER = new RegExp(`${JSON_STRING.source}|(-?[\\d.]{16,}(?:[eE][+-]?\\d+)?)`, 'g');
const INDEX_DIGITS = 6;

/** Our Jinja has only doubles. So a long number passes through a template as a stand-in that a double holds. */
export function renderKeepingDigits(variables: object, render: (variables: object) => string): string {
  const json = writeExactJson(variables);
  let mark = 731_640_259;
  while (json.includes(String(mark))) mark = 100_000_000 + Math.floor(Math.random() * 900_000_000);
  const numbers: string[] = [];
  const marked = json.replace(STRING_OR_LONG_NUMBER, (string, number?: string) =>
    number ? mark + String(numbers.push(number) - 1).padStart(INDEX_DIGITS, '0') : string,
  );
  if (numbers.length === 0) return render(variables);
  const standIn = new RegExp(`${mark}(\\d{${INDEX_DIGITS}})`, 'g');
  return render(JSON.parse(marked)).replace(standIn, (_, index: string) => numbers[Number(index)]);
}
