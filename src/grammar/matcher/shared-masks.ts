import { TermPool } from '../automata/terms/term-pool.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';
import { Frontiers } from './frontiers.ts';
import { LargeSets } from './large-sets.ts';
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
  /** The text tokens, by the UTF-8 state before and after them. */
  readonly byUtf8 = new Map<number, Map<number, Uint32Array>>();

  constructor(tokens: TokenTable) {
    this.frontiers = new Frontiers(tokens.trie, this.pool.meter);
    this.splitter = new Splitter(tokens, this.pool, this.frontiers);
    this.largeSets = new LargeSets(tokens.wordCount, this.pool.meter);
  }
}
