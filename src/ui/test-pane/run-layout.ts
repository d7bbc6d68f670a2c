import { parseTree, type Node, type ParseError } from 'jsonc-parser';
import { nestsTooDeeply } from '../../grammar/frontends/json-schema/document/json.ts';
import type { Constraint } from '../constraint.ts';
import { readDocument } from '../read-document.ts';

const keyOf = ({ children = [] }: Node): string => children[0].value as string;

/** The keys of each `properties` in a schema, as they were written. */
function declaredOrders({ type, children = [] }: Node): string[][] {
  const isProperties =
    type === 'property' && children[0].value === 'properties' && children[1].type === 'object';
  return [
    ...(isProperties ? [(children[1].children ?? []).map(keyOf)] : []),
    ...children.flatMap(declaredOrders),
  ];
}

/** In the order of the `properties` that names most of them. That is a guess, which the next verdict tests. */
function inOrder(members: Node[], orders: string[][]): Node[] {
  const keys = new Set(members.map(keyOf));
  const named = orders.map((order) => order.filter((key) => keys.has(key)));
  const best = named.reduce((a, b) => (b.length > a.length ? b : a), []);
  if (best.length < 2) return members;
  const ranks = new Map(best.map((key, rank) => [key, rank]));
  const rankOf = (member: Node): number => ranks.get(keyOf(member)) ?? best.length;
  return members.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** From the text itself, so that digits and escapes stay as they are. */
function write({ type, offset, length, children = [] }: Node, text: string, orders: string[][]): string {
  const each = (nodes: Node[]): string[] => nodes.map((node) => write(node, text, orders));
  if (type === 'object') return `{${each(inOrder(children, orders)).join(', ')}}`;
  if (type === 'array') return `[${each(children).join(', ')}]`;
  return type === 'property' ? each(children).join(': ') : text.slice(offset, offset + length);
}

/** Gives a function that writes JSON with a run's spacing and order of keys, or undefined for other text. */
export async function runLayoutOf({
  kind,
  source,
}: Constraint): Promise<(text: string) => string | undefined> {
  const tree = parseTree((await readDocument(kind === 'tools' ? kind : 'schema', source)).json);
  const orders = [
    ...(kind === 'tools' ? [['name', 'arguments']] : []),
    ...(tree ? declaredOrders(tree) : []),
  ];
  return (pasted) => {
    const [text, errors] = [pasted.trim(), [] as ParseError[]];
    const value = nestsTooDeeply(text) ? undefined : parseTree(text, errors, { disallowComments: true });
    return value && errors.length === 0 ? write(value, text, orders) : undefined;
  };
}
