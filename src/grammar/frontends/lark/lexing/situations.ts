import { anyOf } from '../../../ir/build.ts';
import { intersect, invert, unite, type CharSet } from '../../../ir/char-set.ts';
import type { Chars } from '../../../ir/expression.ts';
import { Refusal } from '../../regex/findings.ts';
import { finding, NOWHERE } from '../findings.ts';
import { END, type Follows, type Offer } from './follows.ts';
import type { Ending, Lexer } from './lexer.ts';
import type { Gap, Speller } from './speller.ts';
import { cached, type Effort, type Ignoring, type Terminal, type Use } from './terminal.ts';

/** Bounds on something that depends on more of the output than a situation holds. */
interface Bounds<T> {
  sure: T;
  possible: T;
}

/** The characters that cannot come next, and the terminal that would take them. */
interface Barred extends Bounds<CharSet> {
  by?: Terminal;
}

/** What one parse knows of the lexer between two terminals. */
export interface Situation {
  /** One of these is what this parse offers. */
  offers: Offer[];
  /** What the other parses of the same text offer. */
  others: Bounds<number[]>;
  barred: Barred;
  steps: Map<Use, Step>;
}

/** Reading one use in one situation. */
export interface Step {
  gap: Gap;
  /** By ending, if the terminal's texts differ in what they lead to. Otherwise there is one. */
  targets: (Situation | undefined)[];
  /** The terminal that stands in the way, if one does. */
  hiddenBy?: Terminal;
}

/** All that the lexer is offered at one place. */
interface Row {
  sure: Set<number>;
  sureTerminals: Set<Terminal>;
  /** The uses of each terminal that may be offered. */
  possible: Map<Terminal, number[]>;
  /** Those that several parses may offer. */
  shared: Set<number>;
}

export interface Setting {
  follows: Follows;
  lexer: Lexer;
  speller: Speller;
  ignoring: Ignoring | undefined;
  effort: Effort;
  /** Without this, other parses are not followed, and are taken to offer anything. */
  isThorough: boolean;
  /** The uses that lie inside brackets, if those are known. */
  inside: Set<Use>;
}

const NONE: Barred = { sure: [], possible: [] };
const IN_NUMBERS = (anyOf('0-9.eE') as Chars).set;
const DIGITS = (anyOf('0-9') as Chars).set;

function common(lists: (readonly number[])[]): number[] {
  return lists.reduce<number[]>(
    (kept, list) => {
      const members = new Set(list);
      return kept.filter((id) => members.has(id));
    },
    [...new Set(lists[0])],
  );
}

function distinct(lists: (readonly number[])[]): number[] {
  return [...new Set(lists.flat())].sort((a, b) => a - b);
}

/** Finds every situation that a parse can be in. @throws {Refusal} where one does not settle what the lexer does. */
export class Situations {
  readonly all: Situation[] = [];
  readonly #setting: Setting;
  readonly #known = new Map<string, Situation>();
  readonly #offerIds = new Map<Offer, number>();
  readonly #summaries = new Map<string, Bounds<number[]> & { starts: CharSet }>();
  readonly #everything = new Map<boolean, Row['possible']>();
  readonly #hasLazy: boolean;

  constructor(setting: Setting) {
    this.#setting = setting;
    this.#hasLazy = setting.follows.uses.some(({ rule }) => rule.role === 'lazy');
    this.all.push({
      offers: [setting.follows.atStart],
      others: { sure: [], possible: [] },
      barred: NONE,
      steps: new Map(),
    });
    for (const situation of this.all) this.#explore(situation);
  }

  #keyOf(offers: Offer[]): string {
    this.#setting.effort.spend(offers.length / 4);
    return offers.map((offer) => cached(this.#offerIds, offer, () => this.#offerIds.size)).join();
  }

  /** What is offered whichever of the offers holds, what may be, and the characters that those start with. */
  #summaryOf(offers: Offer[]): Bounds<number[]> & { starts: CharSet } {
    const { follows, lexer, ignoring, effort } = this.#setting;
    return cached(this.#summaries, this.#keyOf(offers), () => {
      effort.spend(offers.flat().length);
      const possible = distinct(offers);
      const terminals = [
        ...possible.map((id) => follows.uses[id].rule),
        ...(ignoring ? [ignoring.terminal] : []),
      ];
      return {
        sure: common(offers.map((offer) => follows.withTerminals(offer))),
        possible,
        starts: unite(terminals.map((one) => lexer.firstOf(one))),
      };
    });
  }

  #explore(situation: Situation): void {
    const { follows, ignoring, effort, inside } = this.#setting;
    const isInside = (id: number): boolean => inside.has(follows.uses[id]);
    const offersOf = new Map<number, Offer[]>();
    for (const offer of situation.offers)
      for (const id of new Set(offer)) cached(offersOf, id, () => []).push(offer);
    const rows = new Map<string, Row>();
    const mayIgnore = ignoring !== undefined && (ignoring.atStart || situation !== this.all[0]);
    for (const [id, offers] of offersOf) {
      effort.spend(10);
      const row = cached(rows, `${isInside(id)} ${this.#keyOf(offers)}`, () => {
        const possible = situation.others.possible.filter((other) => isInside(other) === isInside(id));
        return this.#rowOf(offers, { ...situation.others, possible }, mayIgnore);
      });
      situation.steps.set(follows.uses[id], this.#step(situation, id, row));
    }
  }

  #rowOf(offers: Offer[], others: Bounds<number[]>, mayIgnore: boolean): Row {
    const { follows, ignoring, isThorough } = this.#setting;
    const own = this.#summaryOf(offers);
    const sure = new Set([...own.sure, ...others.sure]);
    const sureTerminals = new Set([...sure].filter((id) => id < 0).map((id) => follows.uses[~id].rule));
    const possible = isThorough
      ? this.#byTerminal(distinct([own.possible, others.possible]), mayIgnore)
      : cached(this.#everything, mayIgnore, () => this.#byTerminal([...follows.uses.keys()], mayIgnore));
    if (ignoring && mayIgnore && sureTerminals.size > 0) sureTerminals.add(ignoring.terminal);
    const twice = offers.flatMap((offer) => offer.filter((id, at) => id === offer[at - 1]));
    return { sure, sureTerminals, possible, shared: new Set([...twice, ...others.possible]) };
  }

  #byTerminal(ids: number[], mayIgnore: boolean): Row['possible'] {
    const { follows, ignoring, effort } = this.#setting;
    const uses: Row['possible'] = new Map();
    effort.spend(ids.length / 2);
    for (const id of ids) if (id > 0) cached(uses, follows.uses[id].rule, () => []).push(id);
    // Nothing is ignored once the grammar has no more to read.
    if (ignoring && mayIgnore && uses.size > 0) uses.set(ignoring.terminal, []);
    return uses;
  }

  #step({ barred }: Situation, id: number, row: Row): Step {
    const { follows, lexer, speller, ignoring } = this.#setting;
    const use = follows.uses[id];
    const ignored = ignoring && row.sureTerminals.has(ignoring.terminal) ? ignoring.terminal : undefined;
    if (ignoring && !ignored && row.possible.has(ignoring.terminal))
      throw new Overlap(use, ignoring.terminal);
    const starts = unite([lexer.firstOf(use.rule), ignored ? lexer.firstOf(ignored) : []]);
    const settled = ({ sure, possible, by }: Barred): CharSet => {
      const set = intersect(sure, starts);
      if (set.join() !== intersect(possible, starts).join()) throw new Overlap(use, by as Terminal);
      return set;
    };
    const afterIgnored = (ignored ? lexer.endingsOf(ignored) : []).map((ending) =>
      this.#rivalOf(ignored as Terminal, ending, row, use)
        ? undefined
        : settled(this.#barredAfter(ending, row, starts)),
    );
    const gap = { barred: settled(barred), afterIgnored };
    if (speller.gapsBefore(use.rule, gap).size === 0) return { gap, targets: [], hiddenBy: barred.by };
    return { gap, ...this.#targetsOf(id, row) };
  }

  #targetsOf(id: number, row: Row): Omit<Step, 'gap'> {
    const { follows, lexer, ignoring } = this.#setting;
    const use = follows.uses[id];
    const { rule: terminal } = use;
    if (use === END) return { targets: [this.all[0]] };
    const { starts, possible } = this.#summaryOf(follows.after(id));
    if (terminal.role === 'json') this.#checkJson(use, row, possible);
    if (terminal.role === 'json' || terminal.role === 'token') {
      // Any other of its kind may read the same.
      const alike = [...row.possible.keys()].filter(({ role }) => role === terminal.role);
      const isNumber = intersect(lexer.firstOf(terminal), DIGITS).length > 0;
      const barred = { sure: [], possible: isNumber ? intersect(IN_NUMBERS, starts) : [], by: terminal };
      return { targets: [this.#after(id, row, { sure: [terminal], possible: alike }, barred)] };
    }
    // Where nothing can follow, a terminal need not be explored, however large it is.
    if (possible.every((next) => next === 0) && !ignoring && !this.#hasLazy)
      return { targets: [this.#after(id, row, { sure: [], possible: [] }, NONE)] };

    let hiddenBy: Terminal | undefined;
    const targets = lexer.endingsOf(terminal).map((ending) => {
      const rival = this.#rivalOf(terminal, ending, row, use);
      if (rival) return void (hiddenBy = rival);
      const isLazy = terminal.role === 'lazy';
      const matched = ending.matched.filter(({ role }) => role === (isLazy ? 'lazy' : 'greedy'));
      const barred = isLazy ? NONE : this.#barredAfter(ending, row, starts);
      return this.#after(id, row, { sure: matched, possible: matched }, barred);
    });
    return { targets, hiddenBy };
  }

  /** JSON has a lexer of its own, so nothing else may start as it does. */
  #checkJson(use: Use, row: Row, next: number[]): void {
    const { follows, lexer } = this.#setting;
    const rivals = lexer.endingsOf(use.rule).flatMap(({ goesOn }) => goesOn.map(([terminal]) => terminal));
    const rival = rivals.find((terminal) => terminal.role !== 'json' && row.possible.has(terminal));
    if (rival) throw new Overlap(use, rival);
    if (next.some((id) => follows.uses[id].rule.role === 'json'))
      throw new Refusal(finding('lark_unsupported', use.span ?? NOWHERE, use.rule.name, 'jsonAfterJson'));
  }

  /** The terminal that takes such a text away from this one: a lazy one that matches first, or the ignored one. */
  #rivalOf(terminal: Terminal, { earlier, matched }: Ending, row: Row, use: Use): Terminal | undefined {
    const wins = (other: Terminal): boolean =>
      other !== terminal && terminal.role !== 'lazy' && (other.role === 'lazy' || other.role === 'ignored');
    const rivals = [...earlier, ...matched.filter(wins)].filter((other) => row.possible.has(other));
    const sure = rivals.find((other) => row.sureTerminals.has(other));
    if (!sure && rivals.length > 0) throw new Overlap(use, rivals[0]);
    return sure;
  }

  #barredAfter({ goesOn }: Ending, row: Row, starts: CharSet): Barred {
    this.#setting.effort.spend(2 * goesOn.length);
    const takers = goesOn
      .filter(([terminal, set]) => set.length > 0 && row.possible.has(terminal))
      .map(([terminal, set]) => ({
        terminal,
        set: intersect(set, starts),
        isSure: row.sureTerminals.has(terminal),
      }))
      .filter(({ set }) => set.length > 0);
    const sure = unite(takers.filter(({ isSure }) => isSure).map(({ set }) => set));
    const doubtful = takers.find(({ set }) => intersect(set, invert(sure)).length > 0);
    return { sure, possible: unite(takers.map(({ set }) => set)), by: (doubtful ?? takers[0])?.terminal };
  }

  /** The situation after a use, whose text the `matched` terminals read too. */
  #after(id: number, row: Row, matched: Bounds<Terminal[]>, barred: Barred): Situation {
    const { follows, isThorough, effort } = this.#setting;
    const usesOf = (terminals: Terminal[]): number[] =>
      (isThorough ? terminals : [])
        .flatMap((terminal) => row.possible.get(terminal) ?? [])
        .filter((other) => other !== id || row.shared.has(id));
    const next = (other: number): Bounds<number[]> => this.#summaryOf(follows.after(other));
    const others = {
      sure: distinct(
        usesOf(matched.sure)
          .filter((other) => row.sure.has(other))
          .map((other) => next(other).sure),
      ),
      possible: distinct(usesOf(matched.possible).map((other) => next(other).possible)),
    };
    const offers = follows.after(id);
    effort.spend(2 + others.possible.length / 2);
    const key = [this.#keyOf(offers), others.sure, others.possible, barred.sure, barred.possible].join(' ');
    return cached(
      this.#known,
      key,
      () => this.all[this.all.push({ offers, others, barred, steps: new Map() }) - 1],
    );
  }
}

/** Whether a use can be read depends on whether a rival is offered, and its situation does not tell. */
export class Overlap extends Refusal {
  readonly rival: Terminal;

  constructor(use: Use, rival: Terminal) {
    super(finding('lark_overlap', use.span ?? rival.span ?? NOWHERE, use.rule.name, rival.name));
    this.rival = rival;
  }
}
