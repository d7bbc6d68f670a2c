import { PairTable } from '../automata/pair-table.ts';
import { TermPool } from '../automata/terms/term-pool.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';
import { Frontiers } from './frontiers.ts';
import { LargeSets } from './large-sets.ts';
import { MaskMaker } from './mask-maker.ts';
import { Passages } from './passages.ts';
import { Splitter } from './splitter.ts';

/** What has been learnt about a vocabulary that holds for any grammar. */
export class SharedMasks {
  readonly pool = new TermPool();
  readonly frontiers: Frontiers;
  readonly splitter: Splitter;
  readonly largeSets: LargeSets;
  /** Of regular terms, by their ids. */
  readonly passages = new Passages(this.pool.meter, true);
  /** Of other terms by their ids, and of frames by the complements of theirs. Only their room is shared. */
  readonly grammarPassages = new Passages(this.pool.meter, false);
  /** By state and token. Only its room is shared. */
  readonly moves = new PairTable();
  readonly masks: MaskMaker;
  /** The text tokens, by the UTF-8 state before and after them. */
  readonly byUtf8 = new Map<number, Map<number, Uint32Array>>();

  constructor(tokens: TokenTable) {
    this.frontiers = new Frontiers(tokens.trie, this.pool.meter);
    this.splitter = new Splitter(tokens, this.pool, this.frontiers);
    this.largeSets = new LargeSets(tokens.wordCount, this.pool.meter);
    this.masks = new MaskMaker(tokens.trie, this.largeSets, this.pool.meter);
  }

  forgetGrammars(): void {
    this.pool.forgetGrammars();
    this.grammarPassages.clear();
    this.moves.clear();
  }
}
