import type { Row } from './scorer.ts';

export function withQuotes(row: Row): Row {
  const fields = Object.entries(row.schema?.properties ?? {});
  const properties = Object.fromEntries(fields.map(([key, field]) => [key, { ...field, 'x-quote': true }]));
  return { ...row, schema: { ...row.schema, properties } };
}

/** Puts codes in the place of the labels, and describes each by its label's words. */
export function withCodes(row: Row): Row {
  const [[key, { enum: labels = [] }]] = Object.entries(row.schema?.properties ?? {});
  const codeOf = (label: unknown): string => `C${17 + labels.indexOf(label as string)}`;
  const oneOf = labels.map((label) => ({
    const: codeOf(label),
    description: label.replace(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase(),
  }));
  const schema = { ...row.schema, properties: { [key]: { oneOf } } };
  return { ...row, schema, expected: { [key]: codeOf(row.expected[key]) } };
}
