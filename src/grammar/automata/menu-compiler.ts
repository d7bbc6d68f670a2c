import { choice, sequence } from '../ir/build.ts';
import { EMPTY, type Expression, type Rule } from '../ir/expression.ts';
import type { Shortest } from '../ir/shortest.ts';
import type { Term } from './terms/term.ts';
import type { TermPool } from './terms/term-pool.ts';

const NARROWEST_MENU = 3;
/** An option's closure, beside its terms. */
const CALLEE_BYTES = 320;
const ASCII = /^\p{ASCII}+$/u;

/** An option that starts with fixed text and goes on. */
interface Listed {
  text: string;
  option: Expression;
}

/** A rule's options, with those of the rules that it falls through to. */
interface Options {
  menu: Term | undefined;
  width: number;
  others: Expression;
}

export interface RuleCompiler {
  pool: TermPool;
  shortest: Shortest;
  namesToken: (text: string) => boolean;
  termOf: (expression: Expression) => Term;
}

/** Gathers into a menu the options of a rule, and of chains such as `a ::= "x" y | b`. */
export class MenuCompiler {
  readonly #compiler: RuleCompiler;
  readonly #known = new Map<Rule, Options>();

  constructor(compiler: RuleCompiler) {
    this.#compiler = compiler;
  }

  /** The rule's body, if enough of its options can go on a menu. */
  compile(rule: Rule): Term | undefined {
    const { pool, termOf } = this.#compiler;
    const { menu, width, others } = this.#optionsFrom(rule);
    return menu && width >= NARROWEST_MENU ? pool.or([menu, termOf(others)]) : undefined;
  }

  /** A loop, since a chain is as long as an object has keys. */
  #optionsFrom(start: Rule): Options {
    const chain = new Map<Rule, { listed: Listed[]; others: Expression }>();
    let rule: Rule | undefined = start;
    while (rule && !this.#known.has(rule) && !chain.has(rule)) {
      const link = this.#divide(rule.body);
      chain.set(rule, link);
      rule = link.listed.length > 0 && link.others.kind === 'reference' ? link.others.rule : undefined;
    }
    let tail = rule && this.#known.get(rule);
    for (const [link, { listed, others }] of [...chain].reverse()) {
      const rest = tail?.menu ? tail : { menu: undefined, width: 0, others };
      const menu = listed.reduceRight((next, option) => this.#prepend(option, next), rest.menu);
      this.#known.set(link, (tail = { menu, width: rest.width + listed.length, others: rest.others }));
    }
    return tail as Options;
  }

  #divide(body: Expression): { listed: Listed[]; others: Expression } {
    const { shortest, namesToken } = this.#compiler;
    const listed: Listed[] = [];
    const others: Expression[] = [];
    for (const option of body.kind === 'choice' ? body.items : [body]) {
      const text = openingText(option);
      if (text && shortest.of(option) < Infinity && !namesToken(text)) listed.push({ text, option });
      else others.push(option);
    }
    return { listed, others: choice(others) };
  }

  #prepend({ text, option }: Listed, next: Term | undefined): Term {
    const { pool, shortest, termOf } = this.#compiler;
    pool.meter.hold(CALLEE_BYTES, false);
    pool.meter.spend(0);
    let rest: Term | undefined;
    const callee = (): Term => (rest ??= termOf(withoutOpening(option)));
    return pool.menu(text, pool.call(callee, shortest.of(option) === text.length), next);
  }
}

function openingText(option: Expression): string | undefined {
  let first = option;
  while (first.kind === 'sequence' && first.items.length > 0) first = first.items[0];
  return first !== option && first.kind === 'literal' && ASCII.test(first.text) ? first.text : undefined;
}

function withoutOpening(option: Expression): Expression {
  return option.kind === 'sequence' ? sequence(option.items.with(0, withoutOpening(option.items[0]))) : EMPTY;
}
