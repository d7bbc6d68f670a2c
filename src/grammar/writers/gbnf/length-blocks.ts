import { EMPTY, NOTHING, type Expression, type Repeat } from '../../ir/expression.ts';
import type { Builder } from './builder.ts';

export interface Fineness {
  /** A length is counted in this many. More lose fewer texts, and make more rules. */
  blocks: number;
  /** A block that mixes short and long items takes a rule for each character. In a longer one, all count as long. */
  longestMixedBlock: number;
}

/** The rest of a text, given how many characters it may still take and how many it must. */
type Rest = (room: number, due: number) => Expression;

/**
 * Most of the texts of an expression that have `min` to `max` characters, and no others. An exact count takes a
 * rule for each length of each part. This one sets room aside for all that does not repeat, and charges each
 * repetition in whole blocks, so it leaves out some texts that come near to `max`.
 */
export function withinBlocks(
  builder: Builder,
  whole: Expression,
  min: number,
  max: number,
  { blocks, longestMixedBlock }: Fineness,
): Expression {
  const isSmall = (node: Expression): boolean => builder.factsOf(node).longest <= max / 4;
  const setAsideFor = (node: Expression): number => {
    builder.spend(1);
    if (isSmall(node)) return builder.factsOf(node).longest;
    if (node.kind === 'sequence') return node.items.reduce((sum, item) => sum + setAsideFor(item), 0);
    if (node.kind === 'choice') return Math.max(...node.items.map(setAsideFor));
    return node.kind === 'repeat' && node.max === 1 ? setAsideFor(node.item) : 0;
  };
  const spare = max - setAsideFor(whole);
  const block = Math.max(Math.floor(spare / blocks), 1);
  const blocksIn = (room: number): number => Math.floor(room / block) * block;
  const made = [false, true].map(() => new Map<Rest, Map<Expression, Rest>>());

  const remembered = (build: Rest): Rest => {
    const known = new Map<string, Expression>();
    return (room, due) => {
      if (room < Math.max(due, 0)) return NOTHING;
      const key = `${room} ${Math.max(due, 0)}`;
      builder.spend(1);
      if (!known.has(key)) known.set(key, build(room, due));
      return known.get(key) as Expression;
    };
  };

  /** `node`, and then `rest`. Within a repetition, no room has been set aside. */
  const before = (node: Expression, rest: Rest, isSetAside = false): Rest => {
    const byRest = made[Number(isSetAside)];
    const known = byRest.get(rest) ?? new Map<Expression, Rest>();
    byRest.set(rest, known);
    if (!known.has(node)) known.set(node, remembered(translate(node, rest, isSetAside)));
    return known.get(node) as Rest;
  };

  const translate = (node: Expression, rest: Rest, isSetAside: boolean): Rest => {
    const { shortest, longest } = builder.factsOf(node);
    const either =
      (options: readonly Expression[]): Rest =>
      (room, due) =>
        builder.choice(options.map((option) => before(option, rest, isSetAside)(room, due)));
    if (isSmall(node) || shortest === longest) {
      const price = isSetAside && isSmall(node) ? 0 : longest;
      return (room, due) => builder.sequence([node, rest(room - price, due - shortest)]);
    }
    if (node.kind === 'sequence')
      return node.items.reduceRight((after, item) => before(item, after, isSetAside), rest);
    if (node.kind === 'choice') return either(node.items);
    if (node.kind === 'repeat') return node.max === 1 ? either([EMPTY, node.item]) : repetition(node, rest);
    // An automaton's rules call each other without end, so each call starts a block.
    if (node.kind === 'reference')
      return (room, due) => before(node.rule.body, rest)(blocksIn(room - 1), due);
    return () => NOTHING;
  };

  const repetition = ({ item, min: fewest, max: most }: Repeat, rest: Rest): Rest => {
    const { shortest, longest } = builder.factsOf(item);
    const others = (): Rest => before(builder.repeat(item, Math.max(fewest - 1, 0), most - 1), rest);
    const one: Rest = (room, due) => before(item, others())(room, due);
    const runs = most === Infinity && fewest < 2 && longest <= block ? runsOf(item, rest) : undefined;
    return (room, due) => {
      const none = fewest === 0 ? rest(room, due) : NOTHING;
      if (runs && due <= 0) return builder.choice([none, runs(blocksIn(room), due)]);
      // What is due is counted item by item. One that may be empty would never use it up.
      const isCounted = fewest > 0 || (due > 0 && shortest > 0);
      return builder.choice([none, one(isCounted ? room : blocksIn(room - 1), due)]);
    };
  };

  /** One or more items. Where some are longer, as `%20` is in a URL, blocks are mixed from the first of those on. */
  const runsOf = (item: Expression, rest: Rest): Rest => {
    const { shortest } = builder.factsOf(item);
    const options = item.kind === 'choice' ? item.items : [item];
    const short = builder.choice(options.filter((option) => builder.factsOf(option).longest === shortest));
    const long = builder.choice(options.filter((option) => builder.factsOf(option).longest > shortest));
    const isUniform = short === NOTHING || long === NOTHING;
    const kinds = isUniform || block > longestMixedBlock ? [item] : [short, long];
    const mixed: Rest = blockOf(kinds, kinds, rest, (room, due) => mixed(room, due));
    if (isUniform) return mixed;
    const fromLong = blockOf([long], kinds, rest, mixed);
    const plain: Rest = blockOf([short], [short], oneOf(rest, fromLong), (room, due) => plain(room, due));
    return oneOf(plain, fromLong);
  };

  const oneOf = (...rests: Rest[]): Rest =>
    remembered((room, due) => builder.choice(rests.map((rest) => rest(room, due))));

  /** A block of `kinds` that starts with one of `firsts`, and then `rest`; or if the block is full, `more`. */
  const blockOf = (firsts: Expression[], kinds: Expression[], rest: Rest, more: Rest): Rest => {
    const [some, full] = [false, true].map((isFull) => fill(builder, { firsts, kinds, isFull }, block));
    return remembered((room, due) =>
      builder.choice([
        builder.sequence([some, rest(room - block, due)]),
        builder.sequence([full, more(room - block, due)]),
      ]),
    );
  };

  const end = remembered((_, due) => (due > 0 ? NOTHING : EMPTY));
  return before(whole, end, true)(spare, min);
}

interface Filling {
  firsts: Expression[];
  kinds: Expression[];
  /** Whether it goes on until the longest kind no longer fits. */
  isFull: boolean;
}

/** One or more items in `room` characters, each charged the longest that its kind can be. */
function fill(builder: Builder, { firsts, kinds, isFull }: Filling, room: number): Expression {
  const widthOf = (kind: Expression): number => builder.factsOf(kind).longest;
  const startingWith = (starts: Expression[], left: number): Expression =>
    builder.choice(
      starts
        .filter((start) => widthOf(start) <= left)
        .map((start) => builder.sequence([start, othersIn(left - widthOf(start))])),
    );
  const known: Expression[] = [];
  const othersIn = (left: number): Expression => {
    const count = Math.floor(left / Math.max(...kinds.map(widthOf)));
    if (kinds.length === 1) return builder.repeat(kinds[0], isFull ? count : 0, count);
    if (isFull && count === 0) return EMPTY;
    return (known[left] ??= builder.repeat(startingWith(kinds, left), Number(isFull), 1));
  };
  return startingWith(firsts, room);
}
