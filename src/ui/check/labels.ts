import { charCount, rangesOf } from '../../grammar/ir/char-set.ts';
import type { Expression } from '../../grammar/ir/expression.ts';
import type { ChooseRequest } from '../../request/choose.ts';
import { isRecord } from '../../request/is-record.ts';
import type { Constraint } from '../constraint.ts';
import { readDocument } from '../read-document.ts';
import { compiled } from './compiled.ts';

export type Labels = ChooseRequest['choices'];

/** A grammar with more texts is hardly meant as a list. */
const MOST_TEXTS = 200;
const DEEPEST = 50;
/** Any other keyword may rule some labels out. */
const NOTES = ['$schema', 'title', 'description', 'type'];

/** The labels of a constraint that allows a list of two or more texts, and nothing else. */
export async function labelsOf(constraint: Constraint): Promise<Labels | undefined> {
  const { ruleSet } = await compiled(constraint);
  if (constraint.kind === 'tools') return undefined;
  const described =
    constraint.kind === 'schema'
      ? entriesOf(JSON.parse((await readDocument('schema', constraint.source)).json))
      : textsOf(ruleSet.root.body)?.map((text): Entry => [text, '']);
  const labels = new Map(described);
  if (labels.size < 2 || [...labels.keys()].some((label) => typeof label !== 'string' || !label.trim()))
    return undefined;
  return [...labels.values()].some(Boolean) ? Object.fromEntries(labels) : ([...labels.keys()] as string[]);
}

type Entry = [label: unknown, description: string];

function entriesOf(schema: unknown): Entry[] | undefined {
  if (!isRecord(schema) || (schema.type ?? 'string') !== 'string') return undefined;
  const [keyword, ...others] = Object.keys(schema).filter((key) => !NOTES.includes(key));
  const given = schema[keyword];
  if (others.length > 0) return undefined;
  if (keyword === 'const') return [[given, String(schema.description ?? '')]];
  if (!Array.isArray(given)) return undefined;
  if (keyword === 'enum') return given.map((label) => [label, '']);
  if (keyword !== 'anyOf' && keyword !== 'oneOf') return undefined;
  const branches = given.map(entriesOf);
  if (!branches.every((branch) => branch !== undefined)) return undefined;
  const entries = branches.flat();
  // A label that two branches have fits no `oneOf`.
  return keyword === 'oneOf' && new Map(entries).size < entries.length ? undefined : entries;
}

function textsOf(root: Expression): string[] | undefined {
  const known = new Map<Expression, string[] | undefined>();

  function list(node: Expression, depth: number): string[] | undefined {
    if (depth > DEEPEST) return undefined;
    if (!known.has(node)) {
      // A rule that calls itself finds this, and has no list.
      known.set(node, undefined);
      const texts = expand(node, (child) => list(child, depth + 1));
      if (texts && texts.length <= MOST_TEXTS) known.set(node, texts);
    }
    return known.get(node);
  }
  return list(root, 0);
}

function expand(node: Expression, list: (child: Expression) => string[] | undefined): string[] | undefined {
  switch (node.kind) {
    case 'literal':
      return [node.text];
    case 'chars':
      if (charCount(node.set) > MOST_TEXTS) return undefined;
      return rangesOf(node.set).flatMap(([from, to]) =>
        Array.from({ length: to - from + 1 }, (_, at) => String.fromCodePoint(from + at)),
      );
    case 'reference':
      return list(node.rule.body);
    case 'repeat': {
      const once = node.max === 1 ? list(node.item) : undefined;
      return once && (node.min === 0 ? ['', ...once] : once);
    }
    case 'choice': {
      const options = node.items.map(list);
      return options.every((texts) => texts !== undefined) ? options.flat() : undefined;
    }
    case 'sequence':
      return node.items.map(list).reduce(joined, ['']);
    default:
      return undefined;
  }
}

function joined(starts: string[] | undefined, ends: string[] | undefined): string[] | undefined {
  if (!starts || !ends || starts.length * ends.length > MOST_TEXTS) return undefined;
  return starts.flatMap((start) => ends.map((end) => start + end));
}
