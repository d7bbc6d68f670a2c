import type { Outline, OutlineChoice } from './outline.ts';

/** How much of a schema is told. */
export interface Detail {
  /** How many levels of members are told. */
  deepest: number;
  /** Of a longer `enum`, only a few examples are given. */
  mostChoices: number;
  longestDescription: number;
}

/** Whether the context has room for a note. */
export type Fits = (note: string) => boolean;

export const DEEPEST = 12;
const EXAMPLE_COUNT = 3;
const LONGEST_FACT = 200;

/** From most to least. The last tells nothing, and leaves everything to the mask. */
const DETAILS: Detail[] = [
  { deepest: DEEPEST, mostChoices: 100, longestDescription: Infinity },
  { deepest: 8, mostChoices: 20, longestDescription: 400 },
  { deepest: 4, mostChoices: 8, longestDescription: 120 },
  { deepest: 2, mostChoices: 3, longestDescription: 60 },
  { deepest: 1, mostChoices: 3, longestDescription: 60 },
  { deepest: 1, mostChoices: 3, longestDescription: 0 },
  { deepest: 0, mostChoices: 0, longestDescription: 0 },
];

/** The fullest text that `fits`, or else the barest. */
export function fullestThatFits(write: (detail: Detail) => string, fits: Fits = () => true): string {
  let text = '';
  for (const detail of DETAILS) {
    text = write(detail);
    if (fits(text)) break;
  }
  return text;
}

/** A nested list, with a line for each member. */
export function memberLines({ members }: Outline, detail: Detail): string[] {
  const linesOf = (member: Outline): string[] => [
    `- ${member.name}${summaryOf(member, detail)}`,
    ...innerLines(member).map((line) => `  ${line}`),
  ];
  const innerLines = (outline: Outline): string[] => [
    ...choiceLines(outline, detail),
    ...outline.members.flatMap(linesOf),
  ];
  return members.flatMap(linesOf);
}

/** What follows a name, as in ` (integer, at least 0): Age in years`. */
export function summaryOf(outline: Outline, detail: Detail): string {
  const facts = [
    kindOf(outline, detail),
    ...outline.facts.map((fact) => shortened(fact, LONGEST_FACT)),
    outline.isOptional && 'optional',
  ]
    .filter(Boolean)
    .join(', ');
  const description = shortened(outline.description, detail.longestDescription);
  return (facts && ` (${facts})`) + (description && `: ${description}`);
}

/** A line for each choice, where the choices have descriptions of their own. */
export function choiceLines({ choices }: Outline, detail: Detail): string[] {
  if (choices.length > detail.mostChoices || detail.longestDescription === 0) return [];
  return choices
    .filter(({ description }) => description)
    .map(({ words, description }) => `- ${words}: ${shortened(description, detail.longestDescription)}`);
}

function kindOf({ types, choices }: Outline, { mostChoices }: Detail): string {
  const listed = (some: OutlineChoice[]): string =>
    some.map(({ words }) => shortened(words, LONGEST_FACT)).join(' or ');
  if (choices.length === 0) return types.join(' or ');
  if (choices.length <= mostChoices) return listed(choices);
  const step = Math.ceil(choices.length / EXAMPLE_COUNT);
  return `one of ${choices.length} fixed values, such as ${listed(choices.filter((_, index) => index % step === 0))}`;
}

export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  return length === 0 ? '' : `${text.slice(0, length).replace(/\s+\S{0,30}$|\p{Cs}$/u, '')}…`;
}
