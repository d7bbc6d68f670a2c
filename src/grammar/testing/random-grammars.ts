import fc from 'fast-check';
import type { Node } from './oracle.ts';

const code = (char: string) => char.codePointAt(0) as number;
const hex = (char: number) => `\\U${char.toString(16).padStart(8, '0')}`;

/** Rule 0 is the root. Any rule may refer to any other, on the left too. */
export function randomGrammars(alphabet: string[], tokenIds: number[] = []): fc.Arbitrary<Node[]> {
  const char = fc.constantFrom(...alphabet);
  const range = fc.oneof(
    char.map((one) => [code(one), code(one)]),
    fc.tuple(char, char).map((pair) => pair.map(code).sort((a, b) => a - b)),
  );
  return fc.integer({ min: 1, max: 4 }).chain((ruleCount) => {
    const leaves = [
      fc.record({ type: fc.constant('text'), text: fc.string({ unit: char, maxLength: 3 }) }),
      fc.record({ type: fc.constant('text'), text: char }),
      fc.record({
        type: fc.constant('class'),
        ranges: fc.array(range, { minLength: 1, maxLength: 2 }),
        negated: fc.boolean(),
      }),
      fc.record({ type: fc.constant('rule'), index: fc.nat(ruleCount - 1) }),
    ] as fc.Arbitrary<Node>[];
    if (tokenIds.length > 0) {
      leaves.push(
        fc.record({ type: fc.constant('token'), id: fc.constantFrom(...tokenIds), negated: fc.boolean() }),
      );
    }
    const leaf = fc.oneof(...leaves);
    const compound = (inner: fc.Arbitrary<Node>) =>
      fc.oneof(
        fc.record({
          type: fc.constantFrom('sequence', 'choice'),
          items: fc.array(inner, { minLength: 2, maxLength: 3 }),
        }),
        fc
          .tuple(inner, fc.constantFrom(0, 0, 1, 1, 2, 4), fc.constantFrom(0, 1, 2, 3, 9, Infinity, Infinity))
          .map(([item, min, extra]) => ({ type: 'repeat', item, min, max: min + extra })),
      ) as fc.Arbitrary<Node>;
    const small = fc.oneof(leaf, compound(leaf));
    return fc.array(compound(fc.oneof(small, compound(small))), {
      minLength: ruleCount,
      maxLength: ruleCount,
    });
  });
}

/** Rules whose options mostly start with fixed text and fall through to another rule, as optional keys do. */
export function randomMenus(alphabet: string[]): fc.Arbitrary<Node[]> {
  const text = (minLength: number) =>
    fc
      .string({ unit: fc.constantFrom(...alphabet), minLength, maxLength: 3 })
      .map((text): Node => ({ type: 'text', text }));
  const rule = fc.nat(2).map((index): Node => ({ type: 'rule', index }));
  const rest = fc.oneof(
    rule,
    text(0),
    rule.map((item): Node => ({ type: 'repeat', item, min: 0, max: 1 })),
  );
  const option = fc.tuple(text(1), rest).map((items): Node => ({ type: 'sequence', items }));
  const body = fc
    .tuple(fc.array(option, { minLength: 1, maxLength: 4 }), fc.oneof(rule, rule, text(0)))
    .map(([options, last]): Node => ({ type: 'choice', items: [...options, last] }));
  return fc.array(body, { minLength: 3, maxLength: 3 });
}

function print(node: Node): string {
  switch (node.type) {
    case 'text':
      return JSON.stringify(node.text);
    case 'class':
      return `[${node.negated ? '^' : ''}${node.ranges.map(([from, to]) => `${hex(from)}-${hex(to)}`).join('')}]`;
    case 'token':
      return `${node.negated ? '!' : ''}<[${node.id}]>`;
    case 'rule':
      return node.index === 0 ? 'root' : `rule${node.index}`;
    case 'repeat':
      return `${print(node.item)}{${node.min},${node.max === Infinity ? '' : node.max}}`;
    default:
      return `(${node.items.map(print).join(node.type === 'choice' ? ' | ' : ' ')})`;
  }
}

export function printGbnf(rules: Node[]): string {
  return rules.map((body, index) => `${print({ type: 'rule', index })} ::= ${print(body)}\n`).join('');
}
