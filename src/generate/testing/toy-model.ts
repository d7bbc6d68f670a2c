import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { byteLevelVocabulary, utf8 } from '../../grammar/testing/vocabularies.ts';
import type { Pass } from '../../model/runner.ts';
import { Sequence } from '../../model/sequence.ts';
import { compileReply, replySpecOf } from '../compile-reply.ts';
import { decode } from '../decode/decode.ts';
import { JobFactory } from '../job-factory.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import type { GenerateRequest } from '../../request/request.ts';

const PROMPT = '<the prompt>';
const ALL_BYTES = Array.from({ length: 256 }, (_, byte) => byte);

export interface ToyOptions {
  /** The bytes that are tokens by themselves. Their ids come first. */
  bytes?: number[];
  cacheBytes?: number;
  contextSize?: number;
}

/** A model of random logits, whose tokenizer takes the longest token first. Its prompt is one control token. */
export function toyModel(
  words: (string | number[])[],
  { bytes = ALL_BYTES, cacheBytes, contextSize = 5000 }: ToyOptions = {},
) {
  const longer = words.map((word) => (typeof word === 'string' ? utf8(word) : word));
  const tokens = byteLevelVocabulary([...bytes.map((byte) => [byte]), ...longer], cacheBytes);
  const { vocabulary, pieces, control } = tokens;
  const longestFirst = [...pieces.keys()].sort((a, b) => pieces[b].length - pieces[a].length);

  function encode(text: string) {
    const ids: number[] = [];
    for (let rest = utf8(text); rest.length > 0;) {
      const id = longestFirst.find((id) => pieces[id].every((byte, i) => byte === rest[i]));
      ids.push(id ?? control);
      rest = rest.slice(id === undefined ? 1 : pieces[id].length);
    }
    return ids;
  }

  const format = {
    vocabulary,
    render: () => ({ text: PROMPT, phase: 'after' }),
    encodeText: encode,
    tokensOf: (text: string) => (text === PROMPT ? [control] : encode(text)),
    checkIds: () => {},
  };
  const jobs = new JobFactory(format as unknown as ChatFormat, contextSize);

  function jobFor(fields: GenerateRequest) {
    const { request } = parseRequest({ prompt: '', seed: 1, ...fields });
    const spec = replySpecOf(request, format as unknown as ChatFormat);
    return jobs.create(request, spec && compileReply(spec));
  }

  /** `wants` are the tokens that the model likes best, in order. */
  async function generate(fields: GenerateRequest, wants: string[] = []) {
    const job = jobFor(fields);
    const generator = mersenne(job.request.sampler.seed);
    const fed: number[][] = [];
    const run = async ({ tokens: batch, logitRows }: Pass) => {
      fed.push([...batch]);
      const { size } = vocabulary;
      const logits = Float32Array.from({ length: logitRows * size }, () => 8 * uniformFloat64(generator));
      for (let row = 0; row < logitRows; row++)
        wants.forEach((word, rank) => (logits[row * size + encode(word)[0]] = 1000 - 20 * rank));
      return logits;
    };
    const runner = { batchSize: 64, run, dispose: async () => {} };
    const sequence = new Sequence(runner, { logitCount: vocabulary.size, contextSize });
    const result = await decode(job, sequence, new AbortController().signal, () => {});
    const spell = (id: number) => Buffer.from(vocabulary.bytesOf(id)).toString();
    return {
      ...result,
      isComplete: job.start.matcher?.isComplete ?? true,
      fed,
      passes: fed.map((batch, i) => batch.slice(i === 0 ? 1 : 0).map(spell)),
    };
  }

  return { ...tokens, encode, jobFor, generate };
}
