import { regularTerm } from '../../automata/compile.ts';
import { isLive } from '../../automata/terms/liveness.ts';
import type { Term } from '../../automata/terms/term.ts';
import { TermPool } from '../../automata/terms/term-pool.ts';
import { intersection } from '../../ir/build.ts';
import { GrammarError } from '../../ir/diagnostic.ts';
import {
  NOTHING,
  type Deferred,
  type Expression,
  type Intersection,
  type Rule,
} from '../../ir/expression.ts';
import type { Quoting } from '../../ir/quoting.ts';
import { Shortest, type Opaque } from '../../ir/shortest.ts';
import { blamed, WRITER_LIMITS, writerError } from '../errors.ts';
import type { Builder } from './builder.ts';
import { JsonSpelling } from './json-spelling.ts';
import { withinBlocks, type Fineness } from './length-blocks.ts';
import { withinLength } from './length-bound.ts';
import { rightLinear } from './right-linear.ts';

export interface Lowered {
  root: Rule;
  /** Whether it leaves out the texts whose keys are not in their declared order. */
  ordersKeys: boolean;
  /** Whether it allows repeats that the source does not. */
  allowsRepeats: boolean;
  /** The pointers of the strings whose length it counts in blocks. Empty for a whole grammar. */
  shortened: Set<string>;
}

export interface Counting extends Fineness {
  /** A length is counted exactly where that takes up to this many states, and otherwise in blocks. */
  mostStates: number;
}

/** A copy of a grammar that has only what GBNF has a syntax for, and nothing dead. */
export function lower(builder: Builder, root: Rule, counting: Counting): Lowered {
  return new Lowering(builder, counting).run(root);
}

interface Copy {
  rule: Rule;
  /** How many deferred parts it lies inside. */
  depth: number;
  origin: Rule['origin'];
}

class Lowering {
  readonly #builder: Builder;
  readonly #pool = new TermPool();
  readonly #spellings = new Map<Quoting, JsonSpelling>();
  readonly #shortest = new Shortest((opaque) => this.#measure(opaque));
  readonly #copies = new Map<Rule | Deferred, Copy>();
  readonly #lowered = new Map<Expression | Term, Expression>();
  readonly #counting: Counting;
  readonly #shortened = new Set<string>();
  /** The texts that are counted in blocks. */
  readonly #inBlocks = new Set<Expression>();
  #origin: Rule['origin'];
  #expansions = 0;
  #ordersKeys = false;
  #allowsRepeats = false;
  /** Of the copy whose body is being made. */
  #depth = 0;

  constructor(builder: Builder, counting: Counting) {
    this.#counting = counting;
    this.#builder = builder;
  }

  run(root: Rule): Lowered {
    this.#shortest.add([root]);
    const start = this.#copy(root);
    // Lowering a body adds the rules that it calls.
    try {
      for (const [source, { rule, depth, origin }] of this.#copies) {
        [this.#depth, this.#origin] = [depth, origin];
        rule.body = this.#lower('body' in source ? source.body : source.expand());
      }
    } catch (error) {
      throw error instanceof GrammarError ? blamed(error, this.#origin?.pointer) : error;
    }
    return {
      root: start,
      ordersKeys: this.#ordersKeys,
      allowsRepeats: this.#allowsRepeats,
      shortened: this.#shortened,
    };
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
    const copy = this.#builder.declare(rule.name, this.#shortest.ofRule(rule) === 0);
    return { rule: copy, depth: this.#depth, origin: rule.origin ?? this.#origin };
  }

  #copyDeferred(deferred: Deferred): Copy {
    if (++this.#expansions > WRITER_LIMITS.expansions) throw writerError('limit_export_expansions');
    if (this.#depth === WRITER_LIMITS.expansionDepth) throw writerError('limit_export_depth');
    const copy = this.#builder.declare('', this.#shortest.of(deferred) === 0);
    return { rule: copy, depth: this.#depth + 1, origin: this.#origin };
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
      const outer = this.#origin;
      this.#origin = node.origin ?? outer;
      lowered = this.#shortest.of(node) === Infinity ? NOTHING : this.#translate(node);
      this.#origin = outer;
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
        return this.#lower(node.inOrder());
      case 'scope':
        return this.#lower(node.withoutMemory());
      case 'distinct':
        this.#allowsRepeats = true;
        return this.#lower(node.item);
      case 'quoted':
        return this.#spellingOf(node.quoting).quote(this.#lower(node.item));
      case 'intersection':
        return this.#intersect(node);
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

  #intersect(node: Intersection): Expression {
    const isBound = (item: Expression): boolean => this.#pool.isLengthBound(this.#termOf(item));
    const bounds = node.items.filter(isBound).map((item) => this.#termOf(item));
    if (bounds.length === 0) return this.#asAutomaton(node);
    const [min, max] = [Math.max(...bounds.map(({ min }) => min)), Math.min(...bounds.map(({ max }) => max))];
    const term = this.#termOf(node);
    let lowered = this.#lowered.get(term);
    if (!lowered) {
      const unbounded = this.#lower(intersection(node.items.filter((item) => !isBound(item))));
      lowered = withinLength(this.#builder, unbounded, min, max) ?? this.#counted(node, unbounded, min, max);
      this.#lowered.set(term, lowered);
    }
    if (this.#inBlocks.has(lowered)) this.#shortened.add(this.#origin?.pointer ?? '');
    return lowered;
  }

  #counted(node: Intersection, unbounded: Expression, min: number, max: number): Expression {
    if (max === Infinity) return this.#asAutomaton(node);
    try {
      return rightLinear(this.#builder, this.#pool, this.#termOf(node), this.#counting.mostStates);
    } catch (error) {
      if (!(error instanceof GrammarError) || error.diagnostics[0].code === 'limit_export_steps') throw error;
      const lowered = withinBlocks(this.#builder, unbounded, min, max, this.#counting);
      if (lowered === NOTHING) throw error;
      this.#inBlocks.add(lowered);
      return lowered;
    }
  }

  #asAutomaton(regular: Expression): Expression {
    const term = this.#termOf(regular);
    let lowered = this.#lowered.get(term);
    if (!lowered) this.#lowered.set(term, (lowered = rightLinear(this.#builder, this.#pool, term)));
    return lowered;
  }
}
