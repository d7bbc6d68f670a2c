import type { Message } from '../../request/message.ts';
import { isRecord } from '../../request/is-record.ts';

type Schema = Record<string, unknown>;

/** Said in other ways, or of no use to a model. */
const UNLISTED = new Set(
  'type enum title description properties required $defs definitions $schema $id $comment'.split(' '),
);

/** A schema as a nested list of its fields, which a small model follows better than JSON Schema. */
function fieldListOf(schema: unknown): string {
  if (!isRecord(schema)) return '';
  const isBareObject = factsOf(schema).join() === 'object';
  const summary = isBareObject ? descriptionOf(schema) : summaryOf(schema, []);
  return [summary, ...memberLines(schema)].filter(Boolean).join('\n');
}

function memberLines(schema: Schema): string[] {
  const required = Array.isArray(schema.required) ? schema.required : [];
  return [
    ...entriesOf(schema.properties).flatMap(([name, member]) =>
      linesOf(name, member, required.includes(name) ? [] : ['optional']),
    ),
    ...linesOf('each item', schema.items),
    ...['$defs', 'definitions'].flatMap((keyword) =>
      entriesOf(schema[keyword]).flatMap(([name, member]) => linesOf(`#/${keyword}/${name}`, member)),
    ),
  ];
}

function linesOf(name: string, schema: unknown, notes: string[] = []): string[] {
  if (schema === true) return linesOf(name, {}, notes);
  if (!isRecord(schema)) return [];
  return [`- ${name}: ${summaryOf(schema, notes)}`, ...memberLines(schema).map((line) => `  ${line}`)];
}

function summaryOf(schema: Schema, notes: string[]): string {
  const facts = [...factsOf(schema), ...notes].join(', ');
  return [descriptionOf(schema), facts && `(${facts})`].filter(Boolean).join(' ');
}

function descriptionOf({ description, title }: Schema): string {
  return [description, title].find((text) => typeof text === 'string') ?? '';
}

function factsOf(schema: Schema): string[] {
  const choices = Array.isArray(schema.enum) ? schema.enum.map(spellChoice) : [schema.type ?? []].flat();
  const others = Object.entries(schema)
    .filter(([keyword, value]) => isWorthListing(schema, keyword, value))
    .map(([keyword, value]) => `${keyword} ${JSON.stringify(value)}`);
  return [choices.join(' or '), ...others].filter(Boolean);
}

function spellChoice(value: unknown): string {
  return typeof value === 'string' && /^\p{L}[\p{L}\d_-]*$/u.test(value) ? value : JSON.stringify(value);
}

function isWorthListing(schema: Schema, keyword: string, value: unknown): boolean {
  if (keyword === 'items') return Array.isArray(value);
  if (keyword === 'additionalProperties') return value !== false;
  // zod spells out each format as a long pattern, and bounds every integer.
  if (keyword === 'pattern') return !('format' in schema);
  if (typeof value === 'number' && Math.abs(value) === Number.MAX_SAFE_INTEGER) return false;
  return !UNLISTED.has(keyword);
}

function entriesOf(members: unknown): [string, unknown][] {
  return isRecord(members) ? Object.entries(members) : [];
}

/** Adds a sound schema to the last message that is no tool's result. A mask alone tells the model nothing of what a field means. */
export function showSchema(
  messages: readonly Message[],
  schema: object | boolean | string,
  syntax: 'json' | 'yaml',
  mayCallTools = false,
): Message[] {
  const fieldList = fieldListOf(typeof schema === 'string' ? JSON.parse(schema.trim()) : schema);
  const lead = `${mayCallTools ? 'If you call no tool, answer' : 'Answer'} in ${syntax.toUpperCase()}`;
  const shape = fieldList.startsWith('- ') ? 'with these fields' : 'of this form';
  const note = fieldList ? `${lead} ${shape}:\n${fieldList}` : `${lead}.`;
  const last = messages.findLastIndex(({ role }) => role === 'user' || role === 'system');
  return messages.map((message, index) =>
    index === last ? { ...message, content: `${message.content}\n\n${note}` } : message,
  );
}
