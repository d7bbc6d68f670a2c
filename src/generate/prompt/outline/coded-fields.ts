import { meaningsOf } from '../codes.ts';
import { readLegend } from '../legend.ts';
import { EACH_ITEM, type Outline } from './outline.ts';

/** Each costs a forward pass. */
const MOST_CODES = 50;

/** A value whose labels are codes, and which the model is asked for by their meanings. */
export interface CodedField {
  /** Its keys, with null for any item of an array. */
  path: (string | null)[];
  codes: { label: string; isString: boolean; meaning: string }[];
  /** Whether it is all that the answer holds. */
  isAlone: boolean;
}

/**
 * Finds the coded fields, and leaves only a string in the place of each: shown a list, a small model picks by place.
 * An array's own items keep their list, since the model must know which codes it has written to end the array.
 */
export function takeCodedFields(root: Outline): CodedField[] {
  const fields: CodedField[] = [];
  const visit = (outline: Outline, path: CodedField['path'], parent?: Outline): void => {
    const codes = path.at(-1) === null ? undefined : takeCodes(outline, parent);
    const isAlone = !parent || (parent === root && root.members.length === 1 && !outline.isOptional);
    if (codes) fields.push({ path, codes, isAlone });
    for (const member of outline.members) {
      if (member.isField) visit(member, [...path, member.name], outline);
      else if (member.name === EACH_ITEM) visit(member, [...path, null], outline);
    }
  };
  visit(root, []);
  return fields;
}

function takeCodes(outline: Outline, parent: Outline | undefined): CodedField['codes'] | undefined {
  const choices = outline.choices.filter(({ words }) => words !== 'null');
  if (choices.length > MOST_CODES || !choices.every(({ isScalar }) => isScalar)) return undefined;
  const isString = choices.map(({ words }) => words.startsWith('"'));
  const labels = choices.map(({ words }, at) => (isString[at] ? (JSON.parse(words) as string) : words));
  const meaningsBy = (descriptions: string[]): string[] | undefined =>
    meaningsOf(labels.map((label, at) => ({ label, description: descriptions[at] })));

  let meanings = meaningsBy(choices.map(({ description }) => description));
  // An object's description could speak of any of its fields.
  for (const holder of parent?.members.length === 1 ? [outline, parent] : [outline]) {
    const legend = meanings ? undefined : readLegend(holder.description, labels);
    meanings ??= legend && meaningsBy(legend.descriptions);
    if (legend && meanings) holder.description = legend.rest;
  }
  if (!meanings) return undefined;
  outline.types = choices.length < outline.choices.length ? ['string', 'null'] : ['string'];
  outline.choices = [];
  return meanings.map((meaning, at) => ({ label: labels[at], isString: isString[at], meaning }));
}
