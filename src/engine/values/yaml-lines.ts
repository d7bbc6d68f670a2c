/** The indent, the bullets, a key, and what is left. A key too long for its line stands after `? `, and its `:` on the next. */
const LINE = /^( *)((?:- )*)(?:\? (.*)|((?:"(?:[^"\\]|\\.)*"|[^"]*?)):(?: |$))?(.*)$/s;

/** One step from the top of the value to where the last line stands. */
interface Step {
  /** Grows with the column. A list may stand in the column of its key, so an index lies just past a key. */
  depth: number;
  key: string | number;
}

/** Builds a value from the block YAML that a schema's grammar writes, reading each line once. */
export class YamlLines {
  /** Never changed in place, so a reader may keep it. A key appears with its first scalar. */
  value: unknown;
  readonly #parseScalar: (text: string) => unknown;
  readonly #path: Step[] = [];

  constructor(parseScalar: (text: string) => unknown) {
    this.#parseScalar = parseScalar;
  }

  add(line: string): void {
    const [, indent, bullets, longKey, shortKey, scalar] = LINE.exec(line) as string[];
    const keyColumn = indent.length + bullets.length;
    for (let column = indent.length; column < keyColumn; column += 2) {
      const depth = column + 0.5;
      const sibling = this.#path.find((step) => step.depth === depth);
      this.#enter({ depth, key: sibling ? Number(sibling.key) + 1 : 0 });
    }
    const key = longKey ?? shortKey;
    if (key) this.#enter({ depth: keyColumn, key: String(this.#parseScalar(key)) });
    if (scalar) this.value = withScalar(this.value, this.#path, this.#parseScalar(scalar));
  }

  #enter(step: Step): void {
    this.#path.length = this.#path.findLastIndex(({ depth }) => depth < step.depth) + 1;
    this.#path.push(step);
  }
}

function withScalar(holder: unknown, [step, ...rest]: readonly Step[], scalar: unknown): unknown {
  if (!step) return scalar;
  const { key } = step;
  if (typeof key === 'number') {
    const items = Array.isArray(holder) ? holder.slice() : [];
    items[key] = withScalar(items[key], rest, scalar);
    return items;
  }
  const members = (holder ?? {}) as Record<string, unknown>;
  return {
    ...members,
    [key]: withScalar(Object.hasOwn(members, key) ? members[key] : undefined, rest, scalar),
  };
}
