import { TermPool } from '../automata/terms/term-pool.ts';
import { Frontier } from './frontier.ts';
import { Splitter } from './splitter.ts';
import { Unions } from './unions.ts';
import type { TokenTable } from '../vocabulary/token-table.ts';

/** What has been learnt about a vocabulary that holds for any grammar. */
export class SharedMasks {
  readonly pool = new TermPool();
  readonly root = new Frontier([0]);
  readonly splitter: Splitter;
  readonly unions: Unions;
  /** The text tokens, by the UTF-8 state before and after them. */
  readonly byUtf8 = new Map<number, Map<number, Uint32Array>>();

  constructor(tokens: TokenTable) {
    this.splitter = new Splitter(tokens, this.pool);
    this.unions = new Unions(tokens.wordCount, this.pool.meter);
  }
}
