import { regularTerm } from '../../automata/compile.ts';
import { isLive } from '../../automata/terms/liveness.ts';
import type { Term } from '../../automata/terms/term.ts';
import { TermPool } from '../../automata/terms/term-pool.ts';
import { intersection } from '../../ir/build.ts';
import {
  NOTHING,
  type Deferred,
  type Expression,
  type Intersection,
  type Rule,
} from '../../ir/expression.ts';
import type { Quoting } from '../../ir/quoting.ts';
import { calleesOf } from '../../ir/rule-graph.ts';
import { Shortest, type Opaque } from '../../ir/shortest.ts';
import { WRITER_LIMITS, writerError } from '../errors.ts';
import type { Builder } from './builder.ts';
import { JsonSpelling } from './json-spelling.ts';
import { withinLength } from './length-bound.ts';
import { rightLinear } from './right-linear.ts';

export interface Lowered {
  root: Rule;
  /** Whether it leaves out the texts whose keys are not in their declared order. */
  ordersKeys: boolean;
  /** Whether it allows repeats that the source does not. */
  allowsRepeats: boolean;
}

/** A copy of a grammar that has only what GBNF has a syntax for, and nothing dead. */
export function lower(builder: Builder, root: Rule): Lowered {
  return new Lowering(builder).run(root);
}

interface Copy {
  rule: Rule;
  /** How many deferred parts it lies inside. */
  depth: number;
}

class Lowering {
  readonly #builder: Builder;
  readonly #pool = new TermPool();
  readonly #spellings = new Map<Quoting, JsonSpelling>();
  readonly #shortest = new Shortest((opaque) => this.#measure(opaque));
  readonly #copies = new Map<Rule | Deferred, Copy>();
  readonly #lowered = new Map<Expression | Term, Expression>();
  #expansions = 0;
  #ordersKeys = false;
  #allowsRepeats = false;
  /** Of the copy whose body is being made. */
  #depth = 0;

  constructor(builder: Builder) {
    this.#builder = builder;
  }

  run(root: Rule): Lowered {
    this.#shortest.add([root]);
    const start = this.#copy(root);
    // Lowering a body adds the rules that it calls.
    for (const [source, { rule, depth }] of this.#copies) {
      this.#depth = depth;
      rule.body = this.#lower('body' in source ? source.body : this.#measured(source.expand()));
    }
    return { root: start, ordersKeys: this.#ordersKeys, allowsRepeats: this.#allowsRepeats };
  }

  #copy(source: Rule | Deferred): Rule {
    let copy = this.#copies.get(source);
    if (!copy)
      this.#copies.set(
        source,
        (copy = 'body' in source ? this.#copyRule(source) : this.#copyDeferred(source)),
      );
    return copy.rule;
  }

  #copyRule(rule: Rule): Copy {
    return { rule: this.#builder.declare(rule.name, this.#shortest.ofRule(rule) === 0), depth: this.#depth };
  }

  #copyDeferred(deferred: Deferred): Copy {
    if (++this.#expansions > WRITER_LIMITS.expansions) throw writerError('limit_export_expansions');
    if (this.#depth === WRITER_LIMITS.expansionDepth) throw writerError('limit_export_depth');
    return { rule: this.#builder.declare('', this.#shortest.of(deferred) === 0), depth: this.#depth + 1 };
  }

  #measured(expansion: Expression): Expression {
    this.#shortest.add(calleesOf(expansion));
    return expansion;
  }

  /** Each question about a term has a work limit of its own. */
  #termOf(regular: Expression): Term {
    this.#pool.meter.startOperation();
    return regularTerm(this.#pool, regular);
  }

  #measure(opaque: Opaque): number {
    if (opaque.kind === 'token') return 1;
    const term = this.#termOf(opaque);
    return isLive(this.#pool, term) ? Number(!term.nullable) : Infinity;
  }

  #lower(node: Expression): Expression {
    let lowered = this.#lowered.get(node);
    if (!lowered) {
      lowered = this.#shortest.of(node) === Infinity ? NOTHING : this.#translate(node);
      this.#lowered.set(node, lowered);
    }
    return lowered;
  }

  #translate(node: Expression): Expression {
    const builder = this.#builder;
    switch (node.kind) {
      case 'literal':
        return builder.literal(node.text);
      case 'chars':
        return builder.chars(node.set);
      case 'token':
        return builder.token(node);
      case 'reference':
        return builder.reference(this.#copy(node.rule));
      case 'deferred':
        if (!node.inOrder) return builder.reference(this.#copy(node));
        this.#ordersKeys = true;
        return this.#lower(this.#measured(node.inOrder()));
      case 'scope':
        return this.#lower(this.#measured(node.withoutMemory()));
      case 'distinct':
        this.#allowsRepeats = true;
        return this.#lower(node.item);
      case 'quoted':
        return this.#spellingOf(node.quoting).quote(this.#lower(node.item));
      case 'intersection':
        return this.#asCounts(node) ?? this.#asAutomaton(node);
      case 'complement':
      case 'machine':
        return this.#asAutomaton(node);
      default:
        return builder.map(node, (child) => this.#lower(child));
    }
  }

  #spellingOf(quoting: Quoting): JsonSpelling {
    let spelling = this.#spellings.get(quoting);
    if (!spelling)
      this.#spellings.set(quoting, (spelling = new JsonSpelling(this.#builder, this.#pool, quoting)));
    return spelling;
  }

  #asCounts({ items }: Intersection): Expression | undefined {
    const isBound = (item: Expression): boolean => this.#pool.isLengthBound(this.#termOf(item));
    const bounds = items.filter(isBound).map((item) => this.#termOf(item));
    if (bounds.length === 0) return undefined;
    const unbounded = this.#lower(intersection(items.filter((item) => !isBound(item))));
    const [min, max] = [Math.max(...bounds.map(({ min }) => min)), Math.min(...bounds.map(({ max }) => max))];
    return withinLength(this.#builder, unbounded, min, max);
  }

  #asAutomaton(regular: Expression): Expression {
    const term = this.#termOf(regular);
    let lowered = this.#lowered.get(term);
    if (!lowered) this.#lowered.set(term, (lowered = rightLinear(this.#builder, this.#pool, term)));
    return lowered;
  }
}
