// People with their own loop pass what their library has. These take what is plainly meant, and name the rest.

const TOKENIZER_JSON = 'the contents of tokenizer.json';
/** A small vocabulary is a test's, whose logits may be padded to any length. */
const SMALLEST_REAL_VOCABULARY = 1000;

function describe(value: unknown): string {
  if (value === undefined || value === null) return String(value);
  const name = typeof value === 'object' ? value.constructor?.name || 'object' : typeof value;
  return `${/^[aeio]/i.test(name) ? 'an' : 'a'} ${name}`;
}

function has(value: unknown, key: string): boolean {
  return key in Object(value);
}

/** Transformers.js has ids as `bigint`s. */
export function idOf(token: unknown): number {
  if (typeof token === 'number' || typeof token === 'bigint') return Number(token);
  throw new TypeError(`A token is given by its id, a number or a bigint, not by ${describe(token)}.`);
}

/** A model's configuration has one end token or a list of them. */
export function endIdsOf(eog: unknown): number[] {
  const ids =
    typeof eog === 'object' && eog !== null && Symbol.iterator in eog
      ? [...(eog as Iterable<unknown>)]
      : [eog];
  const stray = ids.findIndex((id) => typeof id !== 'number' && typeof id !== 'bigint');
  if (stray < 0) return ids.map(Number);
  throw new TypeError(
    `The option \`eog\` must give the ids of the end-of-generation tokens, such as the model's \`eos_token_id\`, not ${describe(ids[stray])}.`,
  );
}

export function checkLogits(logits: unknown, size: number): void {
  const isFloats = ArrayBuffer.isView(logits) && Object.prototype.toString.call(logits).includes('Float');
  if (!isFloats && !(Array.isArray(logits) && typeof logits[0] === 'number')) {
    const advice = has(logits, 'dims') ? " Pass the tensor's `data`, as 32-bit floats." : '';
    throw new TypeError(
      `Logits are a Float32Array with a score for each token, not ${describe(logits)}.${advice}`,
    );
  }
  const { length } = logits as number[];
  if (size >= SMALLEST_REAL_VOCABULARY && length >= 2 * size) {
    throw new RangeError(
      `There are ${length} logits for ${size} tokens. Pass those of one position of one output, as \`subarray\` gives them.`,
    );
  }
}

/** Parsed, from its text or bytes if need be. */
export function tokenizerJsonOf(given: unknown): object {
  const isBytes = given instanceof ArrayBuffer || ArrayBuffer.isView(given);
  if (isBytes || typeof given === 'string') {
    const text = isBytes ? new TextDecoder().decode(given as Uint8Array) : given.replace(/^\ufeff/, '');
    try {
      return JSON.parse(text) as object;
    } catch (cause) {
      throw new TypeError(`Expected ${TOKENIZER_JSON}, but this is not JSON. No path or URL is read.`, {
        cause,
      });
    }
  }
  if (has(given, 'then')) throw new TypeError(`Expected ${TOKENIZER_JSON}, not a promise. Await it.`);
  if (has(given, 'encode'))
    throw new TypeError(`Expected ${TOKENIZER_JSON}, not a tokenizer. Read that file of the model.`);
  return given as object;
}
