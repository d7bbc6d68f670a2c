import type { Frame, State } from '../automata/earley/frame.ts';
import { isLive } from '../automata/terms/liveness.ts';
import { isPart } from '../automata/terms/parts.ts';
import { TermKind, type Callee, type Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import type { Frontier } from './frontier.ts';
import type { PartWalker } from './part-walker.ts';
import { NONE, Passage, union } from './passage.ts';
import type { SharedMasks } from './shared-masks.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Terms and frames inside one another. Only left recursion, or a long chain of rules, goes deeper. */
const DEEPEST = 150;
/** Terms tried for one mask. Only a very ambiguous grammar takes more. */
const MOST_STEPS = 20_000;
const TANGLED = Symbol('tangled');

type Exits = readonly Frontier[];

function known(first: object | undefined, start: Frontier): Passage | undefined {
  let passage = first as Passage | undefined;
  while (passage && passage.start !== start) passage = passage.next;
  return passage;
}

/**
 * Finds a state's tokens by recursion over terms, with no parser. Each term and frame keeps its passages, so a value is
 * gone through once, however many keys lead to it and whatever follows it.
 */
export class TermSearch {
  readonly #trie: TokenTrie;
  readonly #pool: TermPool;
  readonly #root: Frontier;
  readonly #parts: PartWalker;
  #steps = 0;
  #depth = 0;

  constructor(trie: TokenTrie, { pool, root }: SharedMasks, parts: PartWalker) {
    this.#trie = trie;
    this.#pool = pool;
    this.#root = root;
    this.#parts = parts;
  }

  /** Undefined if the grammar needs a parser here. The state's own marks are not passed. */
  from({ parts }: State): Passage | undefined {
    const into = new Passage(this.#root);
    this.#steps = this.#depth = 0;
    try {
      for (let i = 0; i < parts.length; i++) {
        const exits = this.#throughPart(parts[i].rest, this.#root, into);
        for (let j = 0; j < exits.length; j++) into.include(this.#ofFrame(parts[i].frame, exits[j]));
      }
      return into;
    } catch (thrown) {
      if (thrown !== TANGLED) throw thrown;
    }
  }

  #ofFrame(frame: Frame, start: Frontier): Passage {
    let passage = known(frame.passages, start);
    if (passage) return passage;
    passage = this.#descend(start);
    for (const item of frame.items) {
      const exits = this.#through(item.rest, start, passage);
      for (let i = 0; i < exits.length; i++) passage.include(this.#ofFrame(item.frame, exits[i]));
    }
    return this.#keep(passage, frame, false);
  }

  /** Gives the places where the term may end, which include `start` if it is nullable. */
  #through(term: Term, start: Frontier, into: Passage): Exits {
    const pool = this.#pool;
    const { kind } = term;
    if (++this.#steps > MOST_STEPS) throw TANGLED;
    if (kind === TermKind.Mark) into.cross(term, start, this.#trie);
    if (kind === TermKind.Mark || term === pool.empty) return start.alone;
    // Fixed text is quick to spell, and other parts have their splits.
    const isKept = term.regular
      ? term.lead < 0 && (term.narrow || !isPart(pool, term))
      : kind === TermKind.Call;
    let exits: Exits;
    if (isKept) {
      const passage = known(term.passages, start) ?? this.#ofTerm(term, start);
      into.include(passage);
      exits = passage.exits;
    } else exits = this.#throughItems(term, start, into);
    return term.nullable ? union(exits, start.alone) : exits;
  }

  #ofTerm(term: Term, start: Frontier): Passage {
    const passage = this.#descend(start);
    passage.exits =
      term.kind === TermKind.Call
        ? this.#through((term.payload as Callee)(), start, passage)
        : this.#throughItems(term, start, passage);
    return this.#keep(passage, term, term.regular);
  }

  #throughItems(term: Term, start: Frontier, into: Passage): Exits {
    const { kind, items } = term;
    if (isPart(this.#pool, term)) return this.#throughPart(term, start, into);
    if (++this.#depth > DEEPEST) throw TANGLED;
    let exits: Exits = NONE;
    if (kind === TermKind.Cat) exits = this.#throughSequence(term, start, into);
    else if (kind === TermKind.Repeat) exits = this.#throughRounds(term, start, into);
    else for (let i = 0; i < items.length; i++) exits = union(exits, this.#through(items[i], start, into));
    this.#depth--;
    return exits;
  }

  #throughPart(part: Term, start: Frontier, into: Passage): Exits {
    if (part.kind === TermKind.Menu) return this.#throughMenu(part, start, into);
    return part.regular && isLive(this.#pool, part) ? this.#parts.walk(part, start, into) : NONE;
  }

  #throughMenu(menu: Term, start: Frontier, into: Passage): Exits {
    let exits: Exits = NONE;
    this.#parts.walkMenu(
      menu,
      start,
      into,
      (rest, exit) => (exits = union(exits, this.#through(rest, exit, into))),
    );
    return exits;
  }

  #throughSequence(term: Term, start: Frontier, into: Passage): Exits {
    let starts = start.alone;
    for (; term.kind === TermKind.Cat && !isPart(this.#pool, term) && starts.length > 0; term = term.items[1])
      starts = this.#throughFrom(term.items[0], starts, into);
    return this.#throughFrom(term, starts, into);
  }

  #throughRounds({ items, min, max }: Term, start: Frontier, into: Passage): Exits {
    let reached = min === 0 ? start.alone : NONE;
    for (let round = 1, starts = start.alone; round <= max && starts.length > 0; round++) {
      starts = this.#throughFrom(items[0], starts, into);
      if (round < min) continue;
      // Past the least count, the first round to reach a frontier has the most rounds left.
      const before = reached;
      reached = union(before, starts);
      starts = reached.slice(before.length);
    }
    return reached;
  }

  #throughFrom(term: Term, starts: Exits, into: Passage): Exits {
    let exits: Exits = NONE;
    for (let i = 0; i < starts.length; i++) exits = union(exits, this.#through(term, starts[i], into));
    return exits;
  }

  #descend(start: Frontier): Passage {
    if (++this.#depth > DEEPEST) throw TANGLED;
    return new Passage(start);
  }

  #keep(passage: Passage, owner: Term | Frame, isShared: boolean): Passage {
    this.#depth--;
    this.#pool.meter.retain(passage.bytes, isShared);
    passage.next = owner.passages as Passage | undefined;
    return (owner.passages = passage);
  }
}
