import fc from 'fast-check';
import { expect } from 'vitest';
import { tinyTokenizerJson as tinySentencePiece } from '../../generate/prompt/testing/tiny-tokenizer.ts';
import { EngineError } from '../../request/engine-error.ts';
import { Grammar, GrammarError, Matcher, Vocabulary } from '../../grammar/index.ts';
import { fuzz, type FuzzOutcome } from '../../grammar/testing/fuzz.ts';
import { mutatedBytes, mutatedValues } from '../../grammar/testing/mutations.ts';
import { allowedIds } from '../../grammar/testing/vocabularies.ts';
import { writeVocabularyGguf } from '../weights/testing/write-gguf.ts';
import { findDamage } from '../../hub/download/file-damage.ts';
import { blobFile } from '../../hub/store/file-store.ts';
import type { JsonObject } from '../../hub/model-folder.ts';
import { readTensorEntries } from '../../hub/safetensors.ts';
import { buildProgram, maxContextOf } from '../architectures/index.ts';
import { configWeights } from '../weights/checkpoint/checkpoint-weights.ts';
import { shardNames } from './checkpoint/layout.ts';
import { tinyCheckpoint } from '../testing/tiny-checkpoint.ts';
import { tinyMlcModel } from '../testing/tiny-mlc-model.ts';
import { tinyTokenizerJson } from '../testing/tiny-tokenizer.ts';
import { writeSafetensors } from '../testing/write-safetensors.ts';
import { shardSizes } from '../web-llm/layout.ts';
import { chooseLibrary } from '../web-llm/libraries.ts';

function refusal(error: unknown): FuzzOutcome {
  if (!(error instanceof EngineError)) throw error;
  expect(['model_damaged', 'model_unsupported']).toContain(error.code);
  return 'refused';
}

const TENSORS = [
  { name: 'a', shape: [2, 2], values: Float32Array.of(1, 2, 3, 4) },
  { name: 'b', shape: [2], values: Float32Array.of(5, 6) },
];
const weights = writeSafetensors(TENSORS, 'float32');
const [head, data] = [weights.subarray(0, -24), weights.subarray(-24)];

function headOf(header: unknown): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(json.length)).buffer), json]);
}

fuzz('safetensors headers', {
  runs: 1000,
  inputs: fc.oneof(
    mutatedBytes(fc.constant(head)),
    mutatedValues(
      fc.constant(JSON.parse(`${head.subarray(8)}`)),
      ['a', 'dtype', 'shape', 'data_offsets'],
      ['F16', 'I8', [-16, 0], [0.5, 16.5], [8, 24], [16, 32], ['0', '16']],
    ).map(headOf),
  ),
  async check(start) {
    const file = blobFile(new Blob([Buffer.concat([start, data])]));
    if (await findDamage('model.safetensors', file)) return 'refused';
    // Two tensors may trade places unnoticed. None may be made of the header, or of another's bytes.
    const bytes = [...(await readTensorEntries(file)).values()].flatMap(({ startByte, endByte }) =>
      Array.from({ length: endByte - startByte }, (_, index) => startByte + index),
    );
    expect(new Set(bytes).size).toBe(bytes.length);
    expect(bytes.filter((byte) => byte < start.length || byte >= file.size)).toEqual([]);
    return 'read';
  },
});

/** Other files are refused as damaged before they are read. */
const objectsLike = (file: Buffer | undefined, keys: string[], values: unknown[]) =>
  mutatedValues(fc.constant(JSON.parse(`${file}`)), keys, values).filter(
    (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  ) as fc.Arbitrary<JsonObject>;

const rope_scaling = {
  rope_type: 'llama3',
  factor: 8,
  low_freq_factor: 1,
  high_freq_factor: 4,
  original_max_position_embeddings: 64,
};

fuzz('config.json', {
  runs: 1000,
  inputs: objectsLike(
    tinyCheckpoint({ config: { rope_scaling, architectures: ['LlamaForCausalLM'] } }).get('config.json'),
    ['head_dim', 'hidden_act', 'layer_types', 'rope_parameters', 'quantization_config'],
    ['qwen3', 3, 16],
  ),
  check(config) {
    try {
      const outline = configWeights(config);
      const counts = [...outline.tensors.values()].flatMap(({ rows, columns }) => [rows, columns]);
      expect(counts.filter((count) => !(Number.isInteger(count) && count > 0))).toEqual([]);
      expect(buildProgram(outline, Math.min(2, maxContextOf(outline))).logits.width).toBe(config.vocab_size);
      return 'read';
    } catch (error) {
      return refusal(error);
    }
  },
});

const PATHS = ['../a.bin', '/a.safetensors', 'a/b.bin', 'a.bin\n', ['a.bin']];

fuzz('indexes of shards', {
  runs: 500,
  inputs: objectsLike(
    Buffer.from(
      JSON.stringify({
        ...JSON.parse(`${tinyMlcModel().get('tensor-cache.json')}`),
        weight_map: { a: 'one.safetensors', b: 'two.safetensors' },
      }),
    ),
    [],
    PATHS,
  ),
  check(index) {
    const [names, sizes] = [shardNames(index), shardSizes(index)];
    for (const name of [...(names ?? []), ...(sizes?.keys() ?? [])])
      expect(name).toMatch(/^\w+\.(bin|safetensors)$/);
    for (const size of sizes?.values() ?? []) expect(size).toBeGreaterThan(0);
    return names && sizes ? 'read' : 'refused';
  },
});

fuzz('mlc-chat-config.json', {
  runs: 500,
  inputs: objectsLike(tinyMlcModel().get('mlc-chat-config.json'), ['rope_scaling'], ['q0f16', 'llama']),
  check(config) {
    try {
      expect(chooseLibrary(config).upstreamName).toBe(`Qwen3-0.6B-${config.quantization}_cs1k-webgpu.wasm`);
      return 'read';
    } catch (error) {
      return refusal(error);
    }
  },
});

const letters = Grammar.fromGbnf('root ::= [a-z]+');

/** A vocabulary is refused in our own words, or else masks by the bytes that it reports. */
async function checkVocabulary(open: () => Vocabulary | Promise<Vocabulary>): Promise<FuzzOutcome> {
  let vocabulary: Vocabulary;
  try {
    vocabulary = await open();
  } catch (error) {
    expect(String(error)).toMatch(/^(Type|Range)Error: (This |Expected |A vocabulary's ).*\.$/s);
    return 'refused';
  }
  const expected = [...Array(vocabulary.size).keys()].filter(
    (id) => !vocabulary.isControl(id) && /^[a-z]+$/.test(String.fromCharCode(...vocabulary.bytesOf(id))),
  );
  const allowed = () => allowedIds(new Matcher(letters, vocabulary));
  if (expected.length > 0) expect(allowed()).toEqual(expected);
  else expect(allowed).toThrow(GrammarError);
  return 'read';
}

const GGUF = { model: 'gpt2', tokens: ['a', 'Ġb', 'cd', '</s>'], token_type: [1, 1, 4, 3], eos_token_id: 3 };
const ggufValues = fc.constantFrom<Parameters<typeof writeVocabularyGguf>[0][string]>(
  0,
  2 ** 32 - 1,
  '',
  'llama',
  [1],
  ['a'],
  [''],
);

fuzz('GGUF headers', {
  runs: 1000,
  inputs: fc.oneof(
    mutatedBytes(fc.constant(writeVocabularyGguf(GGUF))),
    fc
      .dictionary(fc.constantFrom(...Object.keys(GGUF), 'eot_token_id'), ggufValues, { maxKeys: 2 })
      .map((changes) => writeVocabularyGguf({ ...GGUF, ...changes })),
  ),
  check: (file) => checkVocabulary(() => Vocabulary.fromGguf(file)),
});

const tokenizers = [tinyTokenizerJson(), tinySentencePiece()].flatMap((json) =>
  [{ a: 0, '▁b': 1, '<0x63>': 2 }, ['a', '▁b'].map((piece) => [piece, 0])].map((vocab) => ({
    ...json,
    added_tokens: [{ id: 3, content: 'end', special: true }],
    model: { ...json.model, merges: [], vocab },
  })),
);

fuzz('tokenizer.json', {
  runs: 1000,
  inputs: mutatedValues(
    fc.constantFrom(...tokenizers),
    ['unk_token', 'unk_id', 'decoders', 'pretokenizers', 'replacement'],
    ['Metaspace'],
  ),
  check: (json) => checkVocabulary(() => Vocabulary.fromTokenizerJson(json as object, { eog: [] })),
});
