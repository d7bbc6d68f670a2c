import { choice, literal, sequence } from '../ir/build.ts';
import type { Expression, Menu, Rule } from '../ir/expression.ts';
import { calleesOf } from '../ir/rule-graph.ts';
import type { Shortest } from '../ir/shortest.ts';
import { menuOf } from './terms/menus.ts';
import type { Offer, Term } from './terms/term.ts';
import type { TermPool } from './terms/term-pool.ts';

const NARROWEST_MENU = 3;
/** An option's entry, and an offer's closures, beside their terms. */
const OPTION_BYTES = 200;
const OFFER_BYTES = 900;
const ASCII_START = /^\p{ASCII}*/u;

/** An option that starts with fixed text and goes on. */
interface Listed {
  readonly text: string;
  readonly option: Expression;
  /** Of the option in its menu, or of its rule in a chain. */
  readonly index: number;
  /** What follows the text. */
  rest?: Term;
}

/** Options in the order of their texts. */
interface Listing {
  readonly listed: readonly Listed[];
  readonly texts: readonly string[];
  readonly listId: number;
  /** The indices of those that start otherwise. */
  readonly unlisted: readonly number[];
}

/** A rule's options, with those of the rules that it falls through to. */
interface Link {
  menu: () => Term;
  width: number;
  others: Expression;
}

export interface RuleCompiler {
  pool: TermPool;
  shortest: Shortest;
  namesToken: (text: string) => boolean;
  termOf: (expression: Expression) => Term;
}

/** Makes menus of the options that a front end marks as such, of a rule's, and of chains such as `a ::= "x" y | b`. */
export class MenuCompiler {
  readonly #compiler: RuleCompiler;
  readonly #links = new Map<Rule, Link>();
  readonly #listings = new Map<readonly Expression[], Listing>();

  constructor(compiler: RuleCompiler) {
    this.#compiler = compiler;
  }

  /** The rule's body, if enough of its options can go on a menu. */
  compile(rule: Rule): Term | undefined {
    const { pool, termOf } = this.#compiler;
    if (!this.#links.has(rule)) this.#readChain(rule);
    const { menu, width, others } = this.#links.get(rule) as Link;
    return width >= NARROWEST_MENU ? pool.or([menu(), termOf(others)]) : undefined;
  }

  compileMenu(menu: Menu): Term {
    const { pool, shortest, termOf } = this.#compiler;
    const { options, isOffered } = menu;
    let listing = this.#listings.get(options);
    if (!listing) this.#listings.set(options, (listing = this.#list(options)));
    const { listed, texts, listId, unlisted } = listing;

    const termOfNew = (expression: Expression): Term => {
      shortest.add(calleesOf(expression));
      return termOf(expression);
    };
    const followed = (option: number, tail: Expression): Term =>
      pool.cat(this.#restOf(listed[option]), termOfNew(tail));
    const afters = new Map<number, Term>();
    const offer: Offer = {
      id: pool.nextOfferId(),
      texts,
      listId,
      has: (option) => isOffered[listed[option].index] === 1,
      after(option) {
        let after = afters.get(option);
        if (!after) afters.set(option, (after = followed(option, menu.after(listed[option].index))));
        return after;
      },
      least: (option) => followed(option, menu.leastAfter(listed[option].index)),
    };
    pool.meter.hold(OFFER_BYTES + options.length, false);
    const choices = [menuOf(pool, offer), termOfNew(menu.others)];
    for (const index of unlisted)
      if (isOffered[index]) choices.push(pool.cat(termOf(options[index]), termOfNew(menu.after(index))));
    return pool.cat(termOf(menu.lead), pool.or(choices));
  }

  /** Options that match nothing are left out. */
  #list(options: readonly Expression[]): Listing {
    const { shortest } = this.#compiler;
    shortest.add(calleesOf(choice(options)));
    const listed: Listed[] = [];
    const unlisted: number[] = [];
    options.forEach((option, index) => {
      const text = this.#openingOf(option);
      if (text) listed.push({ text, option, index });
      else if (shortest.of(option) < Infinity) unlisted.push(index);
    });
    return { listed, texts: this.#sort(listed), listId: this.#compiler.pool.nextOfferId(), unlisted };
  }

  /** A loop, since a chain is as long as an object has keys. */
  #readChain(start: Rule): void {
    const { pool, shortest, termOf } = this.#compiler;
    const chain = new Map<Rule, Listed[]>();
    let others: Expression | undefined;
    for (let rule: Rule | undefined = start; rule && !this.#links.has(rule) && !chain.has(rule);) {
      const own: Listed[] = [];
      const unlisted: Expression[] = [];
      for (const option of rule.body.kind === 'choice' ? rule.body.items : [rule.body]) {
        const text = this.#openingOf(option);
        if (text) own.push({ text, option, index: chain.size });
        else unlisted.push(option);
      }
      chain.set(rule, own);
      others = choice(unlisted);
      rule = own.length > 0 && others.kind === 'reference' ? others.rule : undefined;
    }
    const listed = [...chain.values()].flat();
    const texts = this.#sort(listed);
    const listId = pool.nextOfferId();
    const after = (entry: Listed): Term => {
      let rest: Term | undefined;
      const callee = (): Term => (rest ??= termOf(withoutOpening(entry.option, entry.text.length)));
      return (entry.rest ??= pool.call(callee, shortest.of(entry.option) === entry.text.length));
    };
    const afterOption = (option: number): Term => after(listed[option]);

    let next: Link | undefined;
    for (const [index, [rule, own]] of [...[...chain].entries()].reverse()) {
      const following = next;
      let menu: Term | undefined;
      const offer = (): Offer => ({
        id: pool.nextOfferId(),
        texts,
        listId,
        has: (option) => listed[option].index >= index,
        after: afterOption,
        least: afterOption,
        unfolded: () =>
          pool.or([
            ...own.map((entry) => pool.text(entry.text, after(entry))),
            following?.menu() ?? pool.nothing,
          ]),
      });
      next = {
        menu: () => (menu ??= menuOf(pool, offer())),
        width: own.length + (following?.width ?? 0),
        others: others as Expression,
      };
      this.#links.set(rule, next);
    }
  }

  /** Sorts in place, and gives the texts. */
  #sort(listed: Listed[]): string[] {
    const { meter } = this.#compiler.pool;
    meter.hold(OPTION_BYTES * listed.length, false);
    meter.spend(0);
    return listed.sort((a, b) => (a.text < b.text ? -1 : Number(a.text > b.text))).map(({ text }) => text);
  }

  #restOf(entry: Listed): Term {
    return (entry.rest ??= this.#compiler.termOf(withoutOpening(entry.option, entry.text.length)));
  }

  /** Empty unless the option can go on a menu. */
  #openingOf(option: Expression): string {
    const { shortest, namesToken } = this.#compiler;
    let first = option;
    while (first.kind === 'sequence' && first.items.length > 0) first = first.items[0];
    if (first === option || first.kind !== 'literal' || namesToken(first.text)) return '';
    return shortest.of(option) < Infinity ? (ASCII_START.exec(first.text) as string[])[0] : '';
  }
}

function withoutOpening(option: Expression, length: number): Expression {
  if (option.kind === 'sequence')
    return sequence(option.items.with(0, withoutOpening(option.items[0], length)));
  return literal(option.kind === 'literal' ? option.text.slice(length) : '');
}
