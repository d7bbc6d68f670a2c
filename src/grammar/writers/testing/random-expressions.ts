import fc from 'fast-check';
import { TextRecogniser } from '../../automata/text-recogniser.ts';
import * as build from '../../ir/build.ts';
import type { Expression, StateMachine, Rule } from '../../ir/expression.ts';

export const rootOf = (body: Expression): Rule => ({ name: 'root', body });

export function judgeOf(root: Rule): (text: string) => boolean {
  const recogniser = new TextRecogniser({ root, source: '' });
  return (text) => recogniser.accepts(text);
}

export function textsOver(alphabet: string[], longest: number): string[] {
  if (longest === 0) return [''];
  return ['', ...textsOver(alphabet, longest - 1).flatMap((rest) => alphabet.map((first) => first + rest))];
}

/** Numbers in the given digits that leave no remainder. */
export function multiples(divisor: number, digits = '0123456789'): StateMachine {
  return {
    kind: 'machine',
    key: `multiples of ${divisor} in ${digits}`,
    accepts: (state) => state === 1,
    moves: (state) =>
      Array.from(digits, (digit, value) => ({
        set: [digit.charCodeAt(0), digit.charCodeAt(0)],
        to: 1 + ((Math.max(state - 1, 0) * digits.length + value) % divisor),
      })),
  };
}

const counts = fc.tuple(fc.nat(2), fc.constantFrom(0, 1, 3, Infinity));
const counted = (item: Expression, [min, extra]: [number, number]) => build.repeat(item, min, min + extra);

/** Over a, b, a line feed, a quote and an emoji, with every regular kind of node but `quoted`. */
export const { regular: randomRegular } = fc.letrec<{ regular: Expression }>((tie) => {
  const pair = fc.tuple(tie('regular'), tie('regular'));
  return {
    regular: fc.oneof(
      { maxDepth: 4, depthSize: 'medium' },
      fc.constantFrom(
        ...['', 'a', 'b', 'ab', '\n', '"😀'].map(build.literal),
        ...['ab', 'b\n"', 'a-😀'].map(build.anyOf),
        build.ANY_CHARACTER,
        build.ANY_TEXT,
        multiples(3, 'ab'),
      ),
      pair.map(build.sequence),
      pair.map(build.choice),
      pair.map(build.intersection),
      tie('regular').map(build.complement),
      fc.tuple(tie('regular'), counts).map(([item, count]) => counted(item, count)),
      fc
        .tuple(tie('regular'), counts)
        .map(([item, count]) => build.intersection([item, counted(build.ANY_CHARACTER, count)])),
    ),
  };
});

/** Each of `keys` once, in any order, with any number of x between them. Only the keys get nearer to an end. */
export function anyOrder(keys: string[], filler = 'x'): Expression {
  const known = new Map<string, Expression>();
  const rest = (left: string[]): Expression => {
    if (left.length === 0) return build.literal('.');
    const part =
      known.get(left.join()) ??
      build.deferred(build.literal('.'), () =>
        build.choice([
          build.sequence([filler, part]),
          ...left.map((key) => build.sequence([key, rest(left.filter((other) => other !== key))])),
        ]),
      );
    known.set(left.join(), part);
    return part;
  };
  return rest(keys);
}

/** The code of the GrammarError that an action throws. */
export function refusalOf(action: () => unknown): string | undefined {
  try {
    action();
  } catch (error) {
    return (error as { diagnostics?: { code: string }[] }).diagnostics?.[0].code ?? String(error);
  }
}
