import type { Code } from '../wasm/instructions.ts';

/** A few columns of a tile, unpacked into eight registers. Gives `sum` plus their product with a token's input. */
export type Strip = (input: Code, sum: Code) => Code;

/** How a type of matrix is multiplied. It writes the unpacking of a tile's block, a strip at a time. */
export type Product = (block: Code) => Iterable<Strip>;
