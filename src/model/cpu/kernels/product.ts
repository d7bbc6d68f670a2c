import type { Code } from '../wasm/instructions.ts';

/** A few columns of a block in each of some tiles. One tile's fill eight registers. */
export interface Strip {
  /** Writes the unpacking here, ahead of a loop. Otherwise each vector is unpacked as it is needed. */
  unpack(): void;
  /** Gives each tile's sum plus its product with a token's input. */
  addTo(sums: Code[], input: Code): Code[];
}

/** How a type of matrix is multiplied. It takes the address of a block in each tile. */
export type TileProduct = (blocks: Code[]) => Strip[];
