/** The GBNF for one expression. */
export interface Phrase {
  form: 'atom' | 'repetition' | 'sequence' | 'choice';
  /** The options of a choice or the items of a sequence; otherwise the whole text. */
  parts: string[];
  /** At least the names and helper rules that llama.cpp counts when it weighs a group around this. */
  weight: number;
}

const LINE_WIDTH = 110;

const weightOf = (phrases: Phrase[]): number => phrases.reduce((sum, { weight }) => sum + weight, 0);
const isLiteral = (part: string): boolean => part.startsWith('"') && part.endsWith('"');

export function textOf({ form, parts }: Phrase): string {
  return parts.join(form === 'choice' ? ' | ' : ' ');
}

export function atom(text: string, weight = 0): Phrase {
  return { form: 'atom', parts: [text], weight };
}

export function groupOf(phrase: Phrase): Phrase {
  return atom(`(${textOf(phrase)})`, phrase.weight + 1);
}

export function choiceOf(options: Phrase[]): Phrase {
  const parts = options.flatMap((option) => (option.form === 'choice' ? option.parts : [textOf(option)]));
  return { form: 'choice', parts, weight: weightOf(options) };
}

/** No item is a bare choice. Neighbouring literals are joined. */
export function sequenceOf(items: Phrase[]): Phrase {
  const runs: string[][] = [];
  for (const part of items.flatMap(({ parts }) => parts)) {
    const run = runs.at(-1);
    if (run && isLiteral(run[0]) && isLiteral(part)) run.push(part);
    else runs.push([part]);
  }
  const parts = runs.map((run) =>
    run.length > 1 ? `"${run.map((part) => part.slice(1, -1)).join('')}"` : run[0],
  );
  return { form: parts.length > 1 ? 'sequence' : 'atom', parts, weight: weightOf(items) };
}

function operatorOf(min: number, max: number): string {
  if (max === Infinity) return ['*', '+'][min] ?? `{${min},}`;
  if (min === max) return `{${min}}`;
  return max === 1 ? '?' : `{${min},${max}}`;
}

/** The item is an atom. */
export function repetitionOf(item: Phrase, min: number, max: number): Phrase {
  const weight = item.weight + (max < Infinity ? max - min : 1);
  return { form: 'repetition', parts: [textOf(item) + operatorOf(min, max)], weight };
}

/** A long body goes on several lines, which GBNF allows after `::=`, after `|` and inside parentheses. */
export function ruleText(name: string, body: Phrase): string {
  const line = `${name} ::= ${textOf(body)}`;
  if (line.length <= LINE_WIDTH || body.parts.length === 1) return `${line}\n`;
  if (body.form === 'choice') return `${name} ::=\n${fill(body.parts, ' |')}\n`;
  return `${name} ::= (\n${fill(body.parts, '')}\n)\n`;
}

function fill(parts: string[], separator: string): string {
  const lines: string[] = [];
  for (const part of parts) {
    const joined = `${lines.at(-1)}${separator} ${part}`;
    if (lines.length > 0 && joined.length + separator.length <= LINE_WIDTH) lines[lines.length - 1] = joined;
    else lines.push(`  ${part}`);
  }
  return lines.join(`${separator}\n`);
}
