import { choice } from '../ir/build.ts';
import type { Expression, Rule } from '../ir/expression.ts';
import { Listed, Listing, openingOf, type RuleCompiler } from './listing.ts';
import { menuOf } from './terms/menus.ts';
import { Callee, type Offer, type Term } from './terms/term.ts';

const NARROWEST_MENU = 3;

/** A rule's options, with those of the rules that it falls through to. */
interface Link {
  menu: () => Term;
  width: number;
  others: Expression;
}

/** Makes menus of a rule's options, and of chains such as `a ::= "x" y | b`. */
export class ChainCompiler {
  readonly #compiler: RuleCompiler;
  readonly #links = new Map<Rule, Link>();

  constructor(compiler: RuleCompiler) {
    this.#compiler = compiler;
  }

  /** The rule's body, if enough of its options can go on a menu. */
  compile(rule: Rule): Term | undefined {
    if (rule.body.kind !== 'choice') return undefined;
    if (!this.#links.has(rule)) this.#readChain(rule);
    const { menu, width, others } = this.#links.get(rule) as Link;
    return width >= NARROWEST_MENU
      ? this.#compiler.pool.either(menu(), this.#compiler.termOf(others))
      : undefined;
  }

  /** A loop, since a chain is as long as an object has keys. */
  #readChain(start: Rule): void {
    const compiler = this.#compiler;
    const { pool, shortest } = compiler;
    const chain = new Map<Rule, Listed[]>();
    let others: Expression | undefined;
    for (let rule: Rule | undefined = start; rule && !this.#links.has(rule) && !chain.has(rule);) {
      const own: Listed[] = [];
      const unlisted: Expression[] = [];
      for (const option of rule.body.kind === 'choice' ? rule.body.items : [rule.body]) {
        const text = openingOf(compiler, option);
        if (text) own.push(new Listed(text, option, chain.size));
        else unlisted.push(option);
      }
      chain.set(rule, own);
      others = choice(unlisted);
      rule = own.length > 0 && others.kind === 'reference' ? others.rule : undefined;
    }
    const listing = new Listing(pool, [...chain.values()].flat());
    const calls = new Map<Listed, Term>();
    const after = (entry: Listed): Term => {
      if (!calls.has(entry))
        calls.set(
          entry,
          pool.call(new Callee(() => entry.rest(compiler)), shortest.of(entry.option) === entry.text.length),
        );
      return calls.get(entry) as Term;
    };
    const afterOption = (option: number): Term => after(listing.options[option]);

    let next: Link | undefined;
    for (const [index, [rule, own]] of [...[...chain].entries()].reverse()) {
      const following = next;
      let menu: Term | undefined;
      const offer = (): Offer => ({
        id: pool.nextOfferId(),
        listing,
        has: (option) => listing.options[option].index >= index,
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
}
