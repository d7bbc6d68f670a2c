import { charCount } from '../../ir/char-set.ts';
import { childrenOf, type Chars, type Expression, type Literal } from '../../ir/expression.ts';
import type { Opaque } from '../../ir/shortest.ts';
import { WRITER_LIMITS, writerError } from '../errors.ts';

/** The cheapest way to finish an expression. */
export interface Cost {
  /** Only an estimate where deferred parts or automata are on the way. Infinity if there is no way. */
  length: number;
  /** The deferred parts on the way. */
  deferrals: number;
  /** Roughly how many texts are that cheap, in bits. */
  variety: number;
  /** The option that a choice takes. Following these never goes round in a circle. */
  option?: Expression;
}

const UNFINISHED: Cost = { length: Infinity, deferrals: 0, variety: 0 };
const FREE: Cost = { length: 0, deferrals: 0, variety: 0 };
/** A deferred part may hide any length, so a way round it is worth this many characters. */
const DEFERRAL_PRICE = 1000;
/** Keeps rules that double in length apart from those that never finish. */
const DEAREST = 2 ** 40;
/** Samples draw few of a wide set's characters. */
const WIDEST_COUNTED = 32;
const STEPS_PER_NODE = 4;

const priceOf = ({ length, deferrals }: Cost): number => length + DEFERRAL_PRICE * deferrals;

function isBetter(a: Cost, b: Cost): boolean {
  return priceOf(a) < priceOf(b) || (priceOf(a) === priceOf(b) && a.variety > b.variety);
}

function partsOf(node: Expression): readonly Expression[] {
  if (node.kind === 'reference') return [node.rule.body];
  if (node.kind === 'deferred' && node.inOrder) return [node.inOrder()];
  return node.kind === 'intersection' || node.kind === 'complement' ? [] : childrenOf(node);
}

function capped(length: number, deferrals = 0, variety = 0): Cost {
  if (length === Infinity) return UNFINISHED;
  return {
    length: Math.min(length, DEAREST),
    deferrals: Math.min(deferrals, DEAREST),
    variety: Math.min(variety, DEAREST),
  };
}

/** Most nodes are leaves, and their cost is quicker worked out than kept. */
function isLeaf(node: Expression): node is Literal | Chars {
  return node.kind === 'literal' || node.kind === 'chars';
}

function costOfLeaf(node: Literal | Chars): Cost {
  if (node.kind === 'literal') return capped(node.text.length);
  return node.set.length > 0
    ? capped(1, 0, Math.log2(Math.min(charCount(node.set), WIDEST_COUNTED)))
    : UNFINISHED;
}

/** Unlike `Shortest`, this remembers the way, so that a sample can wind down along it. */
export class Costs {
  readonly #costs = new Map<Expression, Cost>();
  readonly #measure: (opaque: Opaque) => number;
  #steps = 0;

  constructor(measure: (opaque: Opaque) => number) {
    this.#measure = measure;
  }

  of(node: Expression): Cost {
    if (isLeaf(node)) return costOfLeaf(node);
    if (!this.#costs.has(node)) this.#solve(node);
    return this.#costs.get(node) as Cost;
  }

  /** Lowers the costs of the new nodes, parts first, until none changes. */
  #solve(start: Expression): void {
    const users = new Map<Expression, Expression[]>([[start, []]]);
    const stale = new Set<Expression>();
    const path = [{ node: start, parts: [...partsOf(start)] }];
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const part = visit.parts.pop();
      if (!part) {
        stale.add(visit.node);
        path.pop();
      } else if (!isLeaf(part) && !this.#costs.has(part) && users.get(part)?.push(visit.node) === undefined) {
        if ((this.#steps += STEPS_PER_NODE) > WRITER_LIMITS.sampleSteps)
          throw writerError('limit_sample_steps');
        users.set(part, [visit.node]);
        path.push({ node: part, parts: [...partsOf(part)] });
      }
    }

    const found = new Map<Expression, Cost>();
    const costOf = (node: Expression): Cost =>
      isLeaf(node) ? costOfLeaf(node) : (found.get(node) ?? this.#costs.get(node) ?? UNFINISHED);
    for (const node of stale) {
      stale.delete(node);
      const cost = this.#combine(node, costOf);
      if (priceOf(cost) >= priceOf(costOf(node))) continue;
      found.set(node, cost);
      for (const user of users.get(node) ?? []) stale.add(user);
    }
    for (const node of users.keys()) this.#costs.set(node, costOf(node));
  }

  #combine(node: Expression, costOf: (part: Expression) => Cost): Cost {
    switch (node.kind) {
      case 'literal':
      case 'chars':
        return costOfLeaf(node);
      case 'reference':
        return costOf(node.rule.body);
      case 'sequence':
        return node.items
          .map(costOf)
          .reduce(
            (a, b) => capped(a.length + b.length, a.deferrals + b.deferrals, a.variety + b.variety),
            FREE,
          );
      case 'choice':
        return node.items.reduce(
          (best, option) => (isBetter(costOf(option), best) ? { ...costOf(option), option } : best),
          UNFINISHED,
        );
      case 'repeat': {
        const { length, deferrals, variety } = costOf(node.item);
        return node.min === 0 ? FREE : capped(node.min * length, node.min * deferrals, node.min * variety);
      }
      case 'distinct':
      case 'scope':
        return costOf(node.item);
      case 'quoted':
        return capped(2 + costOf(node.item).length);
      case 'deferred': {
        if (node.inOrder) return costOf(node.inOrder());
        const { length } = costOf(node.standIn);
        return length === 0 ? FREE : capped(length, 1);
      }
      default:
        return capped(this.#measure(node));
    }
  }
}
