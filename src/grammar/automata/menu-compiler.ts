import type { Expression, Menu } from '../ir/expression.ts';
import { Listed, Listing, openingOf, type RuleCompiler } from './listing.ts';
import { menuOf } from './terms/menus.ts';
import { Callee, type Offer, type Term } from './terms/term.ts';

const OFFER_BYTES = 900;

/** The options of one object's menus. */
interface Options {
  readonly listing: Listing;
  /** The indices of those that start with no fixed text. Options that match nothing are left out. */
  readonly unlisted: readonly number[];
}

/** Makes terms of the menus that a front end describes. */
export class MenuCompiler {
  readonly rules: RuleCompiler;
  readonly #calls = new Map<Menu, Term>();
  readonly #options = new Map<readonly Expression[], Options>();

  constructor(rules: RuleCompiler) {
    this.rules = rules;
  }

  /** For a menu that matches something. */
  call(menu: Menu): Term {
    let call = this.#calls.get(menu);
    if (call) return call;
    const callee = new Callee(
      () => this.#body(menu),
      () => this.rules.termOf(menu.standIn),
      true,
    );
    this.#calls.set(menu, (call = this.rules.pool.call(callee, menu.isOptional)));
    return call;
  }

  #body(menu: Menu): Term {
    const { rules } = this;
    const { pool } = rules;
    const { listing, unlisted } = this.#options.get(menu.options) ?? this.#list(menu.options);
    const { isOffered, others } = menu.open();
    pool.meter.hold(OFFER_BYTES + isOffered.length, false);
    const choices = [menuOf(pool, new MenuOffer(this, menu, listing, isOffered))];
    for (let i = 0; i < others.length; i++) {
      const { member, next } = others[i];
      if (this.#calls.has(next) || rules.shortest.of(next.standIn) < Infinity)
        choices.push(pool.cat(rules.termOf(member), this.call(next)));
    }
    for (let i = 0; i < unlisted.length; i++) {
      if (isOffered[unlisted[i]])
        choices.push(pool.cat(rules.termOf(menu.options[unlisted[i]]), this.call(menu.after(unlisted[i]))));
    }
    return pool.cat(rules.termOf(menu.lead), pool.or(choices));
  }

  #list(all: readonly Expression[]): Options {
    const listed: Listed[] = [];
    const unlisted: number[] = [];
    for (let index = 0; index < all.length; index++) {
      const text = openingOf(this.rules, all[index]);
      if (text) listed.push(new Listed(text, all[index], index));
      else if (this.rules.shortest.of(all[index]) < Infinity) unlisted.push(index);
    }
    const options = { listing: new Listing(this.rules.pool, listed), unlisted };
    this.#options.set(all, options);
    return options;
  }
}

class MenuOffer implements Offer {
  readonly id: number;
  readonly listing: Listing;
  readonly #compiler: MenuCompiler;
  readonly #menu: Menu;
  readonly #isOffered: Uint8Array;
  /** The same option is asked for by a mask, and then by the token that is accepted. */
  #latestOption = -1;
  #latestAfter: Term;

  constructor(compiler: MenuCompiler, menu: Menu, listing: Listing, isOffered: Uint8Array) {
    this.id = compiler.rules.pool.nextOfferId();
    this.listing = listing;
    this.#compiler = compiler;
    this.#menu = menu;
    this.#isOffered = isOffered;
    this.#latestAfter = compiler.rules.pool.nothing;
  }

  has(option: number): boolean {
    return this.#isOffered[this.listing.options[option].index] === 1;
  }

  after(option: number): Term {
    if (option === this.#latestOption) return this.#latestAfter;
    const { rules } = this.#compiler;
    const listed = this.listing.options[option];
    this.#latestAfter = rules.pool.cat(
      listed.rest(rules),
      this.#compiler.call(this.#menu.after(listed.index)),
    );
    this.#latestOption = option;
    return this.#latestAfter;
  }

  least(option: number): Term {
    const { rules } = this.#compiler;
    const listed = this.listing.options[option];
    return rules.pool.cat(listed.rest(rules), rules.termOf(this.#menu.leastAfter(listed.index)));
  }
}
