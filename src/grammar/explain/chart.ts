import { intersect } from '../ir/char-set.ts';
import type { Expression, Rule } from '../ir/expression.ts';
import { Shortest } from '../ir/shortest.ts';
import { EXPLAIN_LIMITS } from './limits.ts';

/** One node of the grammar, begun at one offset. */
export interface Attempt {
  readonly node: Expression;
  readonly from: number;
  /** The items that wait for it. Following the first of each always leads to the root. */
  readonly callers: ChartItem[];
  /** Where it last made items, and their dots. */
  latest: number;
  dots: number[];
}

/** An attempt that has read up to `to`. It remembers the first way in which it got there. */
export interface ChartItem {
  readonly attempt: Attempt;
  /** The items, repetitions or UTF-16 units that are behind it. */
  readonly dot: number;
  readonly to: number;
  readonly previous?: ChartItem;
  /** What took it on from `previous`. */
  readonly child?: ChartItem;
}

export interface Chart {
  /** The root, if the whole text is a sentence. */
  whole?: ChartItem;
  /** The leaves that could read one more character. */
  waiting: ChartItem[];
}

/**
 * Earley's algorithm straight over the IR of GBNF or of a regex, so that each item still has its span.
 * Undefined past the work limit.
 */
export function chartOf(root: Rule, text: string): Chart | undefined {
  const parser = new Parser(root);
  let chart = parser.close();
  for (const char of text) {
    if (!chart) break;
    parser.scan(chart.waiting, char);
    chart = parser.close();
  }
  return chart;
}

/** The fixed text of a leaf. With no vocabulary, a token is its spelling. */
function textOf(node: Expression): string | undefined {
  if (node.kind === 'literal') return node.text;
  return node.kind === 'token' && !node.negated && typeof node.token === 'string' ? node.token : undefined;
}

class Parser {
  readonly #shortest = new Shortest((node) =>
    node.kind === 'token' && (node.negated || typeof node.token === 'string') ? 1 : Infinity,
  );
  readonly #begun = new Map<Expression, Attempt>();
  readonly #root: Attempt;
  #agenda: ChartItem[] = [];
  #offset = 0;
  #work = 0;

  constructor(root: Rule) {
    this.#shortest.add([root]);
    this.#root = this.#begin({ kind: 'reference', rule: root });
  }

  scan(waiting: readonly ChartItem[], char: string): void {
    const codePoint = char.codePointAt(0) as number;
    this.#offset += char.length;
    this.#begun.clear();
    for (const { attempt, dot } of waiting) {
      const { node } = attempt;
      const fits =
        node.kind === 'chars'
          ? intersect(node.set, [codePoint, codePoint]).length > 0
          : (textOf(node)?.startsWith(char, dot) ?? true);
      if (fits) this.#add(attempt, dot + char.length);
    }
  }

  /** Depth first, so that the first alternative in the source is the first to be found. */
  close(): Chart | undefined {
    const chart: Chart = { waiting: [] };
    const stack: ChartItem[] = [];
    for (;;) {
      for (let added = this.#agenda.pop(); added; added = this.#agenda.pop()) stack.push(added);
      const item = stack.pop();
      if (!item) return chart;
      if (this.#work > EXPLAIN_LIMITS.pathWork) return undefined;
      if (!this.#advance(item, chart.waiting)) continue;
      if (item.attempt === this.#root) chart.whole ??= item;
      // Callers have already stepped over whatever may be empty.
      if (item.attempt.from === this.#offset) continue;
      for (const caller of item.attempt.callers)
        this.#add(caller.attempt, this.#nextDot(caller), caller, item);
    }
  }

  /** Begins whatever the item can read next, and says whether it may end here. */
  #advance(item: ChartItem, waiting: ChartItem[]): boolean {
    const { node } = item.attempt;
    const { dot } = item;
    switch (node.kind) {
      case 'sequence':
        if (dot < node.items.length) this.#call(item, node.items[dot]);
        return dot === node.items.length;
      case 'choice':
        if (dot === 0) for (const option of node.items) this.#call(item, option);
        return dot > 0;
      case 'reference':
        if (dot === 0) this.#call(item, node.rule.body);
        return dot > 0;
      case 'repeat':
        if (dot < node.max) this.#call(item, node.item);
        return dot >= node.min || this.#shortest.of(node.item) === 0;
      default: {
        const isDone = dot >= (textOf(node)?.length ?? 1);
        if (!isDone) waiting.push(item);
        return isDone;
      }
    }
  }

  #call(caller: ChartItem, node: Expression): void {
    const shortest = this.#shortest.of(node);
    this.#work++;
    if (shortest === Infinity) return;
    (this.#begun.get(node) ?? this.#begin(node)).callers.push(caller);
    if (shortest === 0 && caller.attempt.node.kind !== 'repeat')
      this.#add(caller.attempt, caller.dot + 1, caller);
  }

  /** Past its least count, the rounds of an unbounded repetition are all alike. */
  #nextDot({ attempt: { node }, dot }: ChartItem): number {
    return node.kind === 'repeat' && node.max === Infinity ? Math.min(dot + 1, node.min) : dot + 1;
  }

  #begin(node: Expression): Attempt {
    const attempt: Attempt = { node, from: this.#offset, callers: [], latest: -1, dots: [] };
    this.#begun.set(node, attempt);
    this.#add(attempt, 0);
    return attempt;
  }

  #add(attempt: Attempt, dot: number, previous?: ChartItem, child?: ChartItem): void {
    if (attempt.latest !== this.#offset) [attempt.latest, attempt.dots] = [this.#offset, []];
    this.#work += 1 + (attempt.dots.length >> 4);
    if (attempt.dots.includes(dot)) return;
    attempt.dots.push(dot);
    this.#agenda.push({ attempt, dot, to: this.#offset, previous, child });
  }
}
