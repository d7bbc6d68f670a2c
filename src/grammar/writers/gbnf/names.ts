const LONGEST_STEM = 60;

/** What is left of any name in the alphabet that llama.cpp allows. It may be empty. */
export function stemOf(name: string): string {
  return name
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/[^A-Za-z\d]+/g, '-')
    .slice(0, LONGEST_STEM)
    .replace(/^-|-$/g, '');
}

/** Hands out each name once. */
export class Names {
  readonly #taken = new Set<string>();
  readonly #lastNumbers = new Map<string, number>();

  /** The stem itself if it is free, and otherwise the stem with a number. */
  claim(stem: string): string {
    let name = stem;
    while (this.#taken.has(name)) {
      const number = (this.#lastNumbers.get(stem) ?? 1) + 1;
      this.#lastNumbers.set(stem, number);
      name = `${stem}-${number}`;
    }
    this.#taken.add(name);
    return name;
  }
}
