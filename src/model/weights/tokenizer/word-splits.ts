/** How a byte-level tokenizer cuts text into words, within which pairs are merged. */
export interface WordSplit {
  /** Each cuts the pieces that the one before it left, round its matches. */
  patterns: string[];
  /** A word that is a token is taken whole, whatever the merges would make of it. */
  takesWholeWords?: boolean;
  /** For a file that does not say. */
  addsBos?: boolean;
}

const { raw } = String;
const CONTRACTION = "'(?:[sStTmMdD]|[rRvV][eE]|[lL][lL])";
const LEAD = raw`[^\r\n\p{L}\p{N}]?`;
const UPPER = raw`[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]`;
const LOWER = raw`[\p{Ll}\p{Lm}\p{Lo}\p{M}]`;
const SPACES = raw`\s*[\r\n]+|\s+(?!\S)|\s+`;
const [ONE_DIGIT, THREE_DIGITS] = [raw`\p{N}`, raw`\p{N}{1,3}`];

const GPT2 = raw`'(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+`;
const gpt4 = (number: string, letter = raw`\p{L}`): string =>
  raw`${CONTRACTION}|${LEAD}[${letter}]+|${number}| ?[^\s${letter}\p{N}]+[\r\n]*|${SPACES}`;
/** A capital starts a new word. */
const cased = (number: string, ending = ''): string =>
  raw`${LEAD}${UPPER}*${LOWER}+${ending}|${LEAD}${UPPER}+${LOWER}*${ending}|` +
  raw`${number}| ?[^\s\p{L}\p{N}]+[\r\n/]*|${SPACES}`;

const SPLITS: [names: string, split: WordSplit][] = [
  ['gpt-2 phi-2 olmo mpt gigachat a.x-4.0 mellum trillion granite-docling', { patterns: [GPT2] }],
  ['smollm starcoder refact command-r minerva-7b', { patterns: [ONE_DIGIT, GPT2] }],
  [
    'llama-bpe llama3 llama-v3 falcon3 pixtral midm-2.0 lfm2',
    { patterns: [gpt4(THREE_DIGITS)], takesWholeWords: true, addsBos: true },
  ],
  ['dbrx smaug-bpe', { patterns: [gpt4(THREE_DIGITS)] }],
  ['qwen2 deepseek-r1-qwen megrez', { patterns: [gpt4(ONE_DIGIT)] }],
  ['qwen35', { patterns: [gpt4(ONE_DIGIT, raw`\p{L}\p{M}`)] }],
  ['minicpm5', { patterns: [THREE_DIGITS, gpt4(raw`\p{N}+`)], takesWholeWords: true }],
  ['tekken', { patterns: [cased(ONE_DIGIT)], takesWholeWords: true, addsBos: true }],
  ['gpt-4o', { patterns: [cased(THREE_DIGITS, `(?:${CONTRACTION})?`)] }],
  [
    'deepseek-coder',
    { patterns: [raw`[\r\n]`, raw`\s?\p{L}+`, raw`\s?\p{P}+`, '[\u0800-\u9FA5\uAC00-\uD7FF]+', ONE_DIGIT] },
  ],
];

/** By `tokenizer.ggml.pre`. A file holds only the name. */
export const WORD_SPLITS = new Map<unknown, WordSplit>(
  SPLITS.flatMap(([names, split]) => names.split(' ').map((name) => [name, split] as const)),
);
