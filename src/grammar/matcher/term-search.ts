import type { Frame, State } from '../automata/earley/frame.ts';
import { afterByte, firstByte } from '../automata/terms/bytes.ts';
import { edgesOf } from '../automata/terms/derivatives.ts';
import { isLive } from '../automata/terms/liveness.ts';
import { rangeOf } from '../automata/terms/menus.ts';
import { isPart } from '../automata/terms/parts.ts';
import { isBeforeFreeString, TermKind, type Callee, type Mark, type Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { ROOT } from '../vocabulary/token-trie.ts';
import { Crossing, type Findings } from './findings.ts';
import { NO_FRONTIER, type Frontier, type Frontiers } from './frontiers.ts';
import type { MenuSpellings } from './menu-spellings.ts';
import type { Passages } from './passages.ts';
import type { SharedMasks } from './shared-masks.ts';
import type { Splitter } from './splitter.ts';

/** Terms and frames inside one another. Only left recursion, or a long chain of rules, goes deeper. */
const DEEPEST = 200;
/** Terms tried for one mask, outside parts. Only a very ambiguous grammar takes more. */
const MOST_STEPS = 20_000;
const CROSSING_BYTES = 120;
const TANGLED = Symbol('tangled');

/**
 * Finds a state's tokens by recursion over terms, with no parser. Each term and frame keeps its passages, so a value is
 * gone through once, however many keys lead to it and whatever follows it. To go through a term from a frontier is to
 * add the tokens that end within it to the findings, and to push its exits.
 */
export class TermSearch {
  readonly #pool: TermPool;
  readonly #frontiers: Frontiers;
  readonly #splitter: Splitter;
  readonly #spellings: MenuSpellings;
  readonly #findings: Findings;
  readonly #ofRegularTerms: Passages;
  readonly #ofGrammars: Passages;
  #steps = 0;
  #depth = 0;

  constructor(shared: SharedMasks, spellings: MenuSpellings, findings: Findings) {
    this.#pool = shared.pool;
    this.#frontiers = shared.frontiers;
    this.#splitter = shared.splitter;
    this.#spellings = spellings;
    this.#findings = findings;
    this.#ofRegularTerms = shared.passages;
    this.#ofGrammars = shared.grammarPassages;
  }

  /** False if the grammar needs a parser here. The state's own marks are not passed. */
  from({ parts }: State): boolean {
    const { entries, exits } = this.#findings;
    const entryCount = entries.length;
    this.#steps = this.#depth = exits.length = 0;
    try {
      for (let i = 0; i < parts.length; i++) {
        this.#throughPart(parts[i].rest, ROOT);
        this.#throughFrame(parts[i].frame, 0);
      }
      return true;
    } catch (thrown) {
      if (thrown !== TANGLED) throw thrown;
      entries.length = entryCount;
      return false;
    }
  }

  /** For the parser: goes through the texts of a regular part that are not empty. */
  throughPart(part: Term, start: Frontier): void {
    this.#depth = -DEEPEST;
    this.#throughPart(part, start);
  }

  cross(mark: Term, frontier: Frontier): void {
    const payload = mark.payload as Mark;
    if (payload === 'open' || payload === 'close') return;
    // A string that can go on in any way is a repeat only once it is closed.
    const nodes = isBeforeFreeString(mark)
      ? this.#frontiers.beforeWholeString(frontier)
      : this.#frontiers.nodesOf(frontier);
    if (nodes.length === 0) return;
    this.#findings.addCrossing(new Crossing(nodes, payload === 'end' ? undefined : payload));
    this.#pool.meter.hold(CROSSING_BYTES, false);
  }

  /** The exits must be empty. `start` is left out of them, since a state already has what follows its empty parts. */
  #throughPart(part: Term, start: Frontier): void {
    const { exits } = this.#findings;
    if (!part.nullable) return this.#throughText(part, start);
    exits.push(start);
    this.#throughText(part, start);
    exits.moveDistinct(0, 0);
    exits.items[0] = exits.items[--exits.length];
  }

  /** Pops the exits from `firstStart` on, and goes from each to wherever the frame's tokens end. */
  #throughFrame(frame: Frame, firstStart: number): void {
    const findings = this.#findings;
    const { entries, exits } = findings;
    exits.moveDistinct(firstStart, firstStart);
    while (exits.length > firstStart) {
      const exitCount = --exits.length;
      const start = exits.items[exitCount];
      if (this.#ofGrammars.replay(~frame.id, start, findings)) continue;
      const entryCount = entries.length;
      if (++this.#depth > DEEPEST) throw TANGLED;
      for (let i = 0; i < frame.items.length; i++) {
        this.#through(frame.items[i].rest, start);
        this.#throughFrame(frame.items[i].frame, exitCount);
      }
      this.#depth--;
      this.#ofGrammars.keep(~frame.id, start, findings, entryCount, exitCount);
    }
  }

  #through(term: Term, start: Frontier): void {
    const { kind } = term;
    if (term.nullable || kind === TermKind.Mark) this.#findings.exits.push(start);
    if (kind === TermKind.Mark) this.cross(term, start);
    else if (kind !== TermKind.Empty) this.#throughText(term, start);
  }

  /** Need not push `start`, even if the term may be empty. */
  #throughText(term: Term, start: Frontier): void {
    this.#pool.meter.spend(1);
    if (term.lead >= 0) return this.#throughLiteral(term, start);
    if (term.kind === TermKind.Menu) return this.#throughMenu(term, start);
    const findings = this.#findings;
    const passages = term.regular ? this.#ofRegularTerms : this.#ofGrammars;
    if (!isPart(this.#pool, term) && ++this.#steps > MOST_STEPS) throw TANGLED;
    if (passages.replay(term.id, start, findings)) return;
    const entryCount = findings.entries.length;
    const exitCount = findings.exits.length;
    if (++this.#depth > DEEPEST) throw TANGLED;
    this.#throughStructure(term, start);
    this.#depth--;
    passages.keep(term.id, start, findings, entryCount, exitCount);
  }

  #throughStructure(term: Term, start: Frontier): void {
    const { kind, items } = term;
    if (kind === TermKind.Call) this.#through((term.payload as Callee).body, start);
    else if (!term.narrow && isPart(this.#pool, term)) this.#throughSplit(term, start);
    else if (kind === TermKind.Chars) this.#throughFewChars(term, start);
    else if (kind === TermKind.Cat) this.#throughSequence(term, start);
    else if (kind === TermKind.Repeat) this.#throughRounds(term, start);
    else for (let i = 0; i < items.length; i++) this.#through(items[i], start);
  }

  /** Literals seldom recur, so they go byte by byte, through frontiers that do. */
  #throughLiteral(term: Term, frontier: Frontier): void {
    if (term.regular && !isLive(this.#pool, term)) return;
    for (; term.lead >= 0; term = term.kind === TermKind.Cat ? term.items[1] : this.#pool.empty) {
      frontier = this.#frontiers.child(frontier, term.lead);
      if (frontier === NO_FRONTIER || !this.#frontiers.reach(frontier, this.#findings)) return;
    }
    this.#through(term, frontier);
  }

  #throughFewChars(term: Term, start: Frontier): void {
    const edges = edgesOf(this.#pool, term);
    for (let i = 0, byte = 0; i < edges.length; i++) {
      for (byte = Math.max(byte, firstByte(edges[i].from)); byte <= firstByte(edges[i].to); byte++) {
        const frontier = this.#frontiers.child(start, byte);
        const rest = frontier === NO_FRONTIER ? this.#pool.nothing : afterByte(this.#pool, term, byte);
        if (rest !== this.#pool.nothing && this.#frontiers.reach(frontier, this.#findings))
          this.#through(rest, frontier);
      }
    }
  }

  #throughSplit(part: Term, start: Frontier): void {
    if (!part.regular || !isLive(this.#pool, part)) return;
    const findings = this.#findings;
    const { inside, exits } = this.#splitter.split(part, start);
    if (inside) findings.addSet(inside);
    if (exits !== NO_FRONTIER && this.#frontiers.reach(exits, findings)) findings.exits.push(exits);
  }

  #throughMenu(menu: Term, start: Frontier): void {
    const { exits } = this.#findings;
    const range = rangeOf(menu);
    const from = exits.length;
    this.#spellings.walk(range, start, this.#findings);
    const to = exits.length;
    for (let i = from; i < to; i += 2) this.#through(range.offer.after(exits.items[i]), exits.items[i + 1]);
    exits.moveDistinct(to, from);
  }

  #throughSequence(term: Term, start: Frontier): void {
    const { exits } = this.#findings;
    const from = exits.length;
    exits.push(start);
    do {
      this.#throughFromExits(term.items[0], from);
      term = term.items[1];
    } while (exits.length > from && term.kind === TermKind.Cat && (term.narrow || !isPart(this.#pool, term)));
    this.#throughFromExits(term, from);
  }

  #throughRounds({ items, min, max }: Term, start: Frontier): void {
    const { exits } = this.#findings;
    const from = exits.length;
    // Below `starts` lie the exits of the rounds that may be the last.
    let starts = from;
    exits.push(start);
    for (let round = 0; round < max && exits.length > starts; round++) {
      const to = exits.length;
      if (round >= min) {
        for (let i = starts; i < to; i++) exits.push(exits.items[i]);
        starts = to;
      }
      this.#throughFromExits(items[0], starts);
      // Past the least count, the first round to reach a frontier has the most rounds left.
      exits.moveDistinct(from, from);
    }
  }

  /** Replaces the exits from `from` on with those of the term. */
  #throughFromExits(term: Term, from: number): void {
    const { exits } = this.#findings;
    const to = exits.length;
    for (let i = from; i < to; i++) this.#through(term, exits.items[i]);
    exits.moveDistinct(to, from);
  }
}
