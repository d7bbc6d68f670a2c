import { RegExpParser, RegExpSyntaxError, type AST } from '@eslint-community/regexpp';

/** A longer one is most likely generated, and would take more words than it is worth. */
const LONGEST_PATTERN = 80;

const SET_NAMES: Record<string, string> = {
  '\\d': 'digit',
  '0-9': 'digit',
  'a-z': 'small letter',
  'A-Z': 'capital letter',
  '\\w': 'letter or digit',
  '\\s': 'space',
  '\\S': 'non-space character',
  '.': 'character',
};

/** What a text with this pattern is like, as in `made of 3 capital letters, then "-"`. Undefined if it is not that simple. */
export function patternInWords(pattern: string): string | undefined {
  const elements = elementsOf(pattern);
  if (!elements) return undefined;
  const isOpen = (edge: AST.Element | undefined, kind: string): boolean =>
    edge?.type !== 'Assertion' || edge.kind !== kind;
  let [opensAnywhere, closesAnywhere] = [isOpen(elements[0], 'start'), isOpen(elements.at(-1), 'end')];
  let inner = elements.slice(opensAnywhere ? 0 : 1, closesAnywhere ? undefined : -1);
  if (inner[0]?.raw === '.*') [opensAnywhere, inner] = [true, inner.slice(1)];
  if (inner.at(-1)?.raw === '.*') [closesAnywhere, inner] = [true, inner.slice(0, -1)];

  const steps = stepsOf(inner);
  if (!steps) return undefined;
  if (opensAnywhere) return `${closesAnywhere ? 'containing' : 'ending with'} ${steps}`;
  return `${closesAnywhere ? 'starting with' : 'made of'} ${steps}`;
}

function elementsOf(pattern: string): AST.Element[] | undefined {
  if (pattern.length > LONGEST_PATTERN) return undefined;
  try {
    const { alternatives } = new RegExpParser().parsePattern(pattern);
    return alternatives.length === 1 ? alternatives[0].elements : undefined;
  } catch (error) {
    // The grammar also takes other dialects.
    if (error instanceof RegExpSyntaxError) return undefined;
    throw error;
  }
}

function stepsOf(elements: AST.Element[]): string | undefined {
  const steps: (string | undefined)[] = [];
  let literal = '';
  for (const [index, element] of elements.entries()) {
    if (element.type !== 'Character') steps.push(stepOf(element));
    else if (/^\\[pP]$/.test(element.raw)) return undefined;
    else literal += String.fromCodePoint(element.value);
    if (literal && elements[index + 1]?.type !== 'Character') {
      steps.push(JSON.stringify(literal));
      literal = '';
    }
  }
  return steps.includes(undefined) ? undefined : steps.join(', then ');
}

function stepOf(step: AST.Element): string | undefined {
  const { element, min, max } = step.type === 'Quantifier' ? step : { element: step, min: 1, max: 1 };
  if (element.type === 'Group' || element.type === 'CapturingGroup') {
    const options = element.alternatives.map(({ elements }) => stepsOf(elements));
    if (max !== 1 || !options.every(Boolean)) return undefined;
    return `${min === 0 ? 'perhaps ' : ''}${options.join(' or ')}`;
  }
  const members = element.type === 'CharacterClass' && !element.negate ? element.elements : [element];
  const names = members.map((member) => nameOf(member, max === 1 ? '' : 's'));
  if (names.length === 0 || names.includes(undefined)) return undefined;
  const count = min === max ? min : max === Infinity ? `${min} or more` : `${min} to ${max}`;
  return `${count} ${names.join(' or ')}`;
}

function nameOf(set: AST.Node, plural: string): string | undefined {
  if (set.type === 'Character') return JSON.stringify(String.fromCodePoint(set.value));
  if (Object.hasOwn(SET_NAMES, set.raw)) return SET_NAMES[set.raw].replace(/(?= or )|$/g, plural);
  if (set.type !== 'CharacterClassRange') return undefined;
  return `character${plural} from ${nameOf(set.min, '')} to ${nameOf(set.max, '')}`;
}
