import { IntList } from '../automata/int-list.ts';
import type { Meter } from '../automata/meter.ts';
import { offersAny, seek } from '../automata/terms/menus.ts';
import type { MenuRange } from '../automata/terms/term.ts';
import { TupleInterner } from '../automata/tuple-interner.ts';
import type { Findings } from './findings.ts';
import { NO_FRONTIER, type Frontier, type Frontiers } from './frontiers.ts';

const SPELLING_BYTES = 60;

/** Spells the texts of a menu through the trie once, for all the menus that offer some of them. */
export class MenuSpellings {
  readonly #frontiers: Frontiers;
  readonly #meter: Meter;
  readonly #keys = new TupleInterner();
  /**
   * Four numbers for each start that some texts share with tokens: the first of those texts, the first that is longer,
   * the end of them all, and the frontier. Spelling `n` lies from `#starts[n]` to `#starts[n + 1]`.
   */
  readonly #steps = new IntList();
  readonly #starts = [0];

  constructor(frontiers: Frontiers, meter: Meter) {
    this.#frontiers = frontiers;
    this.#meter = meter;
  }

  /** Adds the tokens that end within the offered texts. A text that ends within longer ones adds two exits: itself, and where. */
  walk(range: MenuRange, start: Frontier, findings: Findings): void {
    const { offer } = range;
    const spelling = this.#keys
      .push(offer.listing.id)
      .push(range.first)
      .push(range.read)
      .push(start)
      .intern();
    if (spelling + 1 === this.#starts.length) {
      this.#spell(offer.listing.texts, range.first, range.end, range.read, start);
      this.#meter.hold(SPELLING_BYTES + 8 * (this.#steps.length - this.#starts[spelling]), false);
      this.#starts.push(this.#steps.length);
    }
    const steps = this.#steps.items;
    for (let i = this.#starts[spelling], last = this.#starts[spelling + 1]; i < last; i += 4) {
      if (!offersAny(offer, steps[i], steps[i + 2]) || !this.#frontiers.reach(steps[i + 3], findings))
        continue;
      for (let option = steps[i]; option < steps[i + 1]; option++) {
        if (!offer.has(option)) continue;
        findings.exits.push(option);
        findings.exits.push(steps[i + 3]);
      }
    }
  }

  /** The texts are all longer than `read`. */
  #spell(texts: readonly string[], first: number, end: number, read: number, start: Frontier): void {
    const steps = this.#steps;
    for (let next: number; first < end; first = next) {
      const char = texts[first].charCodeAt(read);
      const frontier = this.#frontiers.child(start, char);
      next = seek(texts, first + 1, end, read, char + 1);
      if (frontier === NO_FRONTIER) continue;
      let longer = first;
      while (longer < next && texts[longer].length === read + 1) longer++;
      steps.push(first);
      steps.push(longer);
      steps.push(next);
      steps.push(frontier);
      this.#spell(texts, longer, next, read + 1, frontier);
    }
  }
}
