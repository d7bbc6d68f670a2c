import type { Frame, State } from '../automata/earley/frame.ts';
import type { Recogniser } from '../automata/earley/recogniser.ts';
import { TermKind } from '../automata/terms/term.ts';
import type { Frontier } from './frontier.ts';
import type { PartWalker } from './part-walker.ts';
import { Passage } from './passage.ts';
import type { SharedMasks } from './shared-masks.ts';
import type { TokenTrie } from '../vocabulary/token-trie.ts';

/** Parts are followed one parse at a time, which only a very ambiguous grammar makes this many. */
const MOST_VISITS = 3000;

/** Finds a state's tokens by passing the vocabulary from part to part, and asking the parser what follows each. */
export class ParserSearch {
  readonly #trie: TokenTrie;
  readonly #recogniser: Recogniser;
  readonly #shared: SharedMasks;
  readonly #parts: PartWalker;

  constructor(trie: TokenTrie, recogniser: Recogniser, shared: SharedMasks, parts: PartWalker) {
    this.#trie = trie;
    this.#recogniser = recogniser;
    this.#shared = shared;
    this.#parts = parts;
  }

  /** Its exits are where any part ends. Undefined if the parses are too many. The state's own marks are not passed. */
  from(state: State): Passage | undefined {
    const recogniser = this.#recogniser;
    const into = new Passage(this.#shared.root);
    /** By frontier: the frames that follow there, and how many of them have been taken up. */
    const reached = new Map<Frontier, { frames: Frame[]; taken: number }>();
    const waiting: Frontier[] = [];
    const leave = (frame: Frame, exit: Frontier): void => {
      const entry = reached.get(exit) ?? { frames: [], taken: 0 };
      if (entry.frames.includes(frame)) return;
      if (entry.frames.push(frame) === entry.taken + 1) waiting.push(exit);
      reached.set(exit, entry);
    };
    const advance = ({ parts }: State, start: Frontier): void => {
      for (const { rest, frame } of parts) {
        if (rest.kind !== TermKind.Menu)
          for (const exit of this.#parts.walk(rest, start, into)) leave(frame, exit);
        else
          this.#parts.walkMenu(rest, start, into, (after, exit) =>
            leave(recogniser.frameOf(after, frame), exit),
          );
      }
    };

    advance(state, into.start);
    for (const frontier of waiting) {
      if (waiting.length > MOST_VISITS) return undefined;
      const entry = reached.get(frontier) as { frames: Frame[]; taken: number };
      const frames = entry.frames.slice(entry.taken);
      entry.taken = entry.frames.length;
      // Parses that reach the same frontier go on as one.
      const next = recogniser.close(frames.map((frame) => ({ rest: recogniser.pool.empty, frame })));
      advance(next, frontier);
      for (const { rest, frame } of next.marks) {
        into.cross(rest, frontier, this.#trie);
        leave(frame, frontier);
      }
    }
    into.exits = [...reached.keys()];
    return into;
  }
}
