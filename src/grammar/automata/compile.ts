import {
  childrenOf,
  type Deferred,
  type Expression,
  type Rule,
  type TokenReference,
} from '../ir/expression.ts';
import { mapList } from '../ir/list-of.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import { Shortest, type Opaque } from '../ir/shortest.ts';
import { isLive } from './terms/liveness.ts';
import { ChainCompiler } from './chain-compiler.ts';
import type { RuleCompiler } from './listing.ts';
import { MenuCompiler } from './menu-compiler.ts';
import { isPart } from './terms/parts.ts';
import { opensFreeString } from './terms/room.ts';
import { Callee, type Term } from './terms/term.ts';
import type { TermPool } from './terms/term-pool.ts';

/** What the parts of a grammar that depend on a vocabulary mean. */
export interface Binding {
  token(reference: TokenReference): Term;
  /** `text`, then `tail`. */
  literal(text: string, tail: Term): Term;
  /** Whether `literal` finds more in `text` than its characters. */
  namesToken?(text: string): boolean;
}

/** Rules of up to this many nodes are written out in place; the rest are called. */
const LARGEST_INLINED = 150;
const ASCII = /^\p{ASCII}*$/u;
const MANY_TERMS = 5000;
const NODE_BYTES = 450;
/** A step of building a deferred part takes as long as this many of the automaton's. */
const WORK_PER_BUILDING_STEP = 3;

/** The term for a whole grammar, without its dead alternatives: `nothing` if it has no sentence. */
export function compile(pool: TermPool, ruleSet: RuleSet, binding: Binding): Term {
  return new Compiler(pool, ruleSet, binding).rule(ruleSet.root);
}

/** With no vocabulary, a spelling is its own text, any other token is one character, and an id is unknown. */
export function compileForText(pool: TermPool, ruleSet: RuleSet): Term {
  return compile(pool, ruleSet, {
    literal: (text, tail) => pool.text(text, tail),
    token: ({ token, negated }) =>
      negated ? pool.anyChar : typeof token === 'string' ? pool.text(token) : pool.nothing,
  });
}

class Compiler implements RuleCompiler {
  readonly pool: TermPool;
  readonly #binding: Binding;
  readonly shortest: Shortest;
  readonly #chains = new ChainCompiler(this);
  readonly #menus = new MenuCompiler(this);
  readonly #terms = new Map<Expression | Rule, Term>();
  readonly #sizes = new Map<Rule, number>();

  constructor(pool: TermPool, { root, shortest, source }: RuleSet, binding: Binding) {
    this.pool = pool;
    this.#binding = binding;
    this.shortest = shortest ?? new Shortest((opaque) => this.#measure(opaque));
    this.shortest.add([root]);
    // Calls keep their grammar alive until the pool forgets it.
    pool.meter.bytes += NODE_BYTES * this.shortest.size + source.length;
  }

  rule(rule: Rule): Term {
    let term = this.#terms.get(rule);
    if (term) return term;
    const shortest = this.shortest.ofRule(rule);
    // Looking further settles many rules of a long chain at once.
    const reach = this.#terms.size < MANY_TERMS ? LARGEST_INLINED : 2 * LARGEST_INLINED;
    if (shortest === Infinity) term = this.pool.nothing;
    else
      term =
        this.#sizeOfRule(rule, reach) <= LARGEST_INLINED
          ? this.termOf(rule.body)
          : this.pool.call(
              new Callee(() => this.#chains.compile(rule) ?? this.termOf(rule.body)),
              shortest === 0,
            );
    this.#terms.set(rule, term);
    return term;
  }

  #sizeOfRule(rule: Rule, limit: number): number {
    let size = this.shortest.recursive.has(rule) ? 2 * LARGEST_INLINED + 1 : this.#sizes.get(rule);
    if (size !== undefined) return size;
    size = this.#size(rule.body, limit);
    if (size <= limit || limit >= LARGEST_INLINED) this.#sizes.set(rule, size);
    return size;
  }

  /** Nodes with every rule written out; counting stops once they exceed `limit`. */
  #size(expression: Expression, limit: number): number {
    if (expression.kind === 'reference' && limit > 0) return 1 + this.#sizeOfRule(expression.rule, limit - 1);
    if (expression.kind === 'deferred') return 1;
    const children = childrenOf(expression);
    let size = 1;
    for (let i = 0; i < children.length && size <= limit; i++) size += this.#size(children[i], limit - size);
    return size;
  }

  #defer(deferred: Deferred): Term {
    const shortest = this.shortest.of(deferred);
    if (shortest === Infinity) return this.pool.nothing;
    if (deferred.menu) return this.#menus.call(deferred.menu());
    const body = (): Term => {
      const expansion = deferred.expand();
      if (!this.#terms.has(expansion)) this.pool.meter.spend(WORK_PER_BUILDING_STEP * deferred.steps);
      return this.termOf(expansion);
    };
    return this.pool.call(new Callee(body, () => this.termOf(deferred.standIn)), shortest === 0);
  }

  namesToken(text: string): boolean {
    return this.#binding.namesToken?.(text) ?? false;
  }

  #sequence(items: readonly Expression[]): Term {
    const pool = this.pool;
    const first = items[0];
    if (items.length === 2 && first.kind === 'literal') {
      const tail = this.termOf(items[1]);
      return tail.regular && isPart(pool, tail)
        ? this.#binding.literal(first.text, tail)
        : pool.cat(this.termOf(first), tail);
    }
    return pool.sequence(mapList(items, this.termOf));
  }

  #measure(opaque: Opaque): number {
    const term = this.termOf(opaque);
    return term === this.pool.nothing ? Infinity : Number(!term.nullable);
  }

  readonly termOf = (expression: Expression): Term => {
    let term = this.#terms.get(expression);
    if (term) return term;
    try {
      this.#terms.set(expression, (term = this.#translate(expression)));
      return term;
    } catch (error) {
      throw this.pool.meter.explain(error);
    }
  };

  #translate(expression: Expression): Term {
    const pool = this.pool;
    switch (expression.kind) {
      case 'reference':
        return this.rule(expression.rule);
      case 'token':
        return this.#binding.token(expression);
      case 'literal':
        return this.#binding.literal(expression.text, pool.empty);
      case 'sequence':
        return this.#sequence(expression.items);
      case 'deferred':
        return this.#defer(expression);
      case 'distinct': {
        const item = this.termOf(expression.item);
        return pool.sequence([
          pool.mark(expression.domain, opensFreeString(pool, item)),
          item,
          pool.mark('end'),
        ]);
      }
      case 'scope':
        return pool.sequence([pool.mark('open'), this.termOf(expression.item), pool.mark('close')]);
      case 'intersection':
      case 'complement':
      case 'machine':
      case 'quoted': {
        const term = regularTerm(pool, expression);
        return isLive(pool, term) ? term : pool.nothing;
      }
      default:
        return combine(pool, expression, this.termOf);
    }
  }
}

function asList(pool: TermPool, expression: Expression): Term | undefined {
  if (expression.kind !== 'choice' || expression.items.length === 0) return undefined;
  const texts = expression.items.map((item) =>
    item.kind === 'literal' && ASCII.test(item.text) ? item.text : undefined,
  );
  return texts.every((text) => text !== undefined) ? pool.listOf(texts) : undefined;
}

function combine(pool: TermPool, expression: Expression, termOf: (child: Expression) => Term): Term {
  switch (expression.kind) {
    case 'chars':
      return pool.chars(expression.set);
    case 'literal':
      return pool.text(expression.text);
    case 'sequence':
      return pool.sequence(mapList(expression.items, termOf));
    case 'choice':
      return pool.or(mapList(expression.items, termOf));
    case 'repeat':
      return pool.repeat(termOf(expression.item), expression.min, expression.max);
    case 'intersection':
      return pool.and(mapList(expression.items, termOf));
    case 'complement':
      return pool.not(asList(pool, expression.item) ?? termOf(expression.item));
    case 'machine':
      return pool.machine(expression, 0);
    case 'quoted':
      return pool.cat(pool.text('"'), pool.quoted(termOf(expression.item), expression.quoting));
    default:
      throw new TypeError(`A ${expression.kind} is not regular.`);
  }
}

/** The term for an expression that holds no reference and nothing deferred. */
export function regularTerm(pool: TermPool, expression: Expression): Term {
  let term = pool.compiled.get(expression);
  if (!term)
    pool.compiled.set(expression, (term = combine(pool, expression, (child) => regularTerm(pool, child))));
  return term;
}
