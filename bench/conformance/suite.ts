import { Matcher, Vocabulary, type Grammar } from '../../src/grammar/index.ts';

/** How one corpus went. */
export interface Suite {
  name: string;
  total: number;
  /** One line for each case that is not wholly right. */
  misses: string[];
  /** The share of cases that must be right. */
  required: number;
  /** Faults that no share excuses. */
  unsound?: string[];
  notes?: string[];
}

const END = 256;
const bytesOnly = Vocabulary.fromPieces(
  Array.from({ length: END }, (_, byte) => Uint8Array.of(byte)),
  { eog: [END] },
);

/** Whether masks let `text` through, one byte a token. */
function masksAllow(grammar: Grammar, text: string): boolean {
  const matcher = new Matcher(grammar, bytesOnly);
  return [...new TextEncoder().encode(text), END].every(
    (token) => (matcher.mask()[token >> 5] & (1 << token)) !== 0 && matcher.accept(token),
  );
}

/** Names the first text that `accepts` or the masks judge wrongly. */
export function misjudged(
  grammar: Grammar,
  valid: string[] = [],
  invalid: string[] = [],
): string | undefined {
  const lost = valid.find((text) => !grammar.accepts(text) || !masksAllow(grammar, text));
  if (lost !== undefined) return `rejects ${JSON.stringify(lost.slice(0, 80))}`;
  const passed = invalid.find((text) => grammar.accepts(text) || masksAllow(grammar, text));
  return passed === undefined ? undefined : `accepts ${JSON.stringify(passed.slice(0, 80))}`;
}

export function runSuite<Case>(
  name: string,
  cases: Case[],
  idOf: (item: Case) => string,
  faultOf: (item: Case) => string | undefined,
): Suite {
  const misses = cases.flatMap((item) => {
    const fault = faultOf(item);
    return fault ? [`${idOf(item)}: ${fault}`] : [];
  });
  return { name, total: cases.length, misses, required: 1 };
}
