import type { Message } from '../../request/message.ts';
import type { SchemaOptions } from '../../grammar/index.ts';
import { takeCodedFields } from './outline/coded-fields.ts';
import { EACH_ITEM, outlineOf, type Outline, type OutlineChoice } from './outline/outline.ts';
import {
  choiceLines,
  fullestThatFits,
  memberLines,
  shortened,
  summaryOf,
  type Detail,
  type Fits,
} from './outline/write-outline.ts';
import { withSystemText } from './system-text.ts';

interface Showing {
  mayCallTools?: boolean;
  fits?: Fits;
  /** For a reply whose codes are chosen by their meanings. */
  hidesCodes?: boolean;
}

/** Adds a sound schema to the system message, in plain words. A mask alone tells the model nothing of what a field means. */
export function showSchema(
  messages: readonly Message[],
  schema: object | boolean | string,
  { as = 'json', documents }: SchemaOptions,
  { mayCallTools = false, fits, hidesCodes = false }: Showing = {},
): Message[] {
  const lead = `${mayCallTools ? 'If you call no tool, answer' : 'Answer'} in ${as.toUpperCase()}`;
  const write = (detail: Detail): string => {
    if (detail.deepest === 0) return `${lead}.`;
    const outline = outlineOf(schema, detail.deepest, documents);
    if (hidesCodes && takeCodedFields(outline).some(({ isAlone }) => isAlone))
      return descriptionsOf([outline, ...outline.members], detail).join('\n');
    return (
      labelNote(lead, outline, as, detail) ??
      fieldNote(lead, as === 'yaml' ? withItemsInline(outline, detail) : outline, detail)
    );
  };
  return withSystemText(messages, fullestThatFits(write, fits));
}

/** In YAML, a line about the items under a field looks like an item, and the model copies it. */
function withItemsInline(outline: Outline, detail: Detail): Outline {
  const members = outline.members.map((member) => withItemsInline(member, detail));
  const [item] = members;
  const isPlain = members.length === 1 && item.name === EACH_ITEM && !item.isField;
  if (!outline.isField || !isPlain || choiceLines(item, detail).length > 0) return { ...outline, members };
  const kind = summaryOf({ ...item, description: '' }, detail).slice(' ('.length, -1);
  const facts = [...outline.facts, ...(kind ? [`each item ${kind}`] : [])];
  const description = [outline.description, item.description].filter(Boolean).join(' ');
  return { ...outline, facts, description, members: item.members };
}

function fieldNote(lead: string, outline: Outline, detail: Detail): string {
  const { members, types, facts, description } = outline;
  const isBareObject = ['', 'object'].includes(types.join()) && facts.length + outline.choices.length === 0;
  if (!isBareObject || !members.every(({ isField }) => isField)) {
    const lines = [...choiceLines(outline, detail), ...memberLines(outline, detail)];
    return [`${lead}, with one value${summaryOf(outline, detail)}`, ...lines].join('\n');
  }
  const about = shortened(description, detail.longestDescription);
  if (members.length === 0) return `${lead}. ${about}`.trim();
  const isAllOptional = members.every(({ isOptional }) => isOptional);
  const fields = members.map((field) => ({ ...field, isOptional: field.isOptional && !isAllOptional }));
  return [
    ...(about ? [about] : []),
    `${lead}, with ${isAllOptional ? 'only those of these fields that apply' : 'these fields'}:`,
    ...memberLines({ ...outline, members: fields }, detail),
  ].join('\n');
}

/** For an answer that is only a label. */
function labelNote(
  lead: string,
  outline: Outline,
  syntax: 'json' | 'yaml',
  detail: Detail,
): string | undefined {
  const field = outline.members.length === 1 && outline.members[0].isField ? outline.members[0] : undefined;
  const { choices, members, isOptional } = field ?? outline;
  const isLabel = choices.length > 1 && members.length === 0 && choices.every(({ isScalar }) => isScalar);
  if (!isLabel || isOptional || choices.length > detail.mostChoices) return undefined;
  const key = JSON.stringify(field?.name);
  const answerOf = (json: string): string =>
    !field ? json : syntax === 'yaml' ? `${field.name}: ${json}` : `{${key}: ${json}}`;
  const about = descriptionsOf([outline, field], detail);
  return [...about, answerList(lead, choices, answerOf, detail)].join('\n');
}

function descriptionsOf(parts: (Outline | undefined)[], { longestDescription }: Detail): string[] {
  return parts.map((part) => shortened(part?.description ?? '', longestDescription)).filter(Boolean);
}

/** Lists each whole answer after its meaning. From a list of the labels alone, a small model tends to take one by its place. */
export function answerList(
  lead: string,
  choices: readonly Omit<OutlineChoice, 'isScalar'>[],
  answerOf: (json: string) => string,
  { longestDescription }: Detail,
): string {
  const lines = choices.map(({ words, description }) => {
    const about = shortened(description, longestDescription);
    return `${about ? `If the message is about "${about}", answer` : `For ${meaningOf(words)}:`} ${answerOf(words)}`;
  });
  return [`${lead}.`, ...lines].join('\n');
}

/** A label as ordinary words: "late_delivery" and "LateDelivery" are both "late delivery". */
function meaningOf(json: string): string {
  return json
    .replace(/^"|"$/g, '')
    .replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ')
    .toLowerCase();
}
