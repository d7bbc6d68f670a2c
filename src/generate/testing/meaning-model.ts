import { utf8 } from '../../grammar/testing/vocabularies.ts';
import type { Pass } from '../../model/runner.ts';
import { Sequence } from '../../model/sequence.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { DecodeEvent } from '../../request/result.ts';
import { decode } from '../decode/decode.ts';
import { toyModel } from './toy-model.ts';

/** Tokens that run across JSON's and YAML's punctuation, as a real tokenizer's do. */
const WORDS =
  '{"|{}|[]| [| []| {}|["| ["| {"|":|",|"}|"]|"},|"\n|,\n|\n  | "| ""| -| null| true| false|\\"|]}|}}|```'.split(
    '|',
  );

const toy = toyModel(WORDS);
const textOf = (tokens: number[]) => Buffer.concat(tokens.map((id) => toy.vocabulary.bytesOf(id)));

/** What a model goes on with after some output. Undefined where it has no idea. */
export type Meaning = (output: string) => string | undefined;

const essence = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/**
 * Means `text`. After any other output it finds its place by the longest end of that output which `text` has,
 * minding only letters and digits where it must.
 */
export function meaning(text: string): Meaning {
  return (output) => {
    if (text.startsWith(output)) return text.slice(output.length);
    const [, head, tail] = /^(.*?)([^\p{L}\p{N}]*)$/su.exec(output) as RegExpExecArray;
    const ends = [...text.matchAll(/[\p{L}\p{N}]/gu)].map((match) => match.index + match[0].length);
    for (let length = essence(head).length; length > 0; length--) {
      const found = essence(text).lastIndexOf(essence(head).slice(-length));
      if (found < 0) continue;
      let rest = text.slice(ends[found + length - 1]);
      for (const mark of tail.replace(/[\s\\]/g, ''))
        if (rest.trimStart()[0] === mark) rest = rest.trimStart().slice(1);
      return /\s$/.test(tail) ? rest.trimStart() : rest;
    }
    const start = text.replace(/^```\w*/, '');
    return [...tail.replace(/\s/g, '')].reduce(
      (rest, mark) => (rest.trimStart()[0] === mark ? rest.trimStart().slice(1) : rest),
      start,
    );
  };
}

/** Runs a request greedily on a model that goes on as `means` says, and is only half sure after an output that is `doubted`. */
export async function generateMeaning(means: Meaning | string, fields: GenerateRequest, doubted?: RegExp) {
  const goOn = typeof means === 'string' ? meaning(means) : means;
  const job = toy.jobFor({ temperature: 0, maxTokens: 2000, ...fields });
  const { size } = toy.vocabulary;
  let cache: number[] = [];
  const run = async ({ tokens, position, logitRows }: Pass) => {
    cache = [...cache.slice(0, position), ...tokens];
    const logits = new Float32Array(logitRows * size);
    for (let row = 0; row < logitRows; row++) {
      const bytes = textOf(cache.slice(job.prompt.length, cache.length - logitRows + row + 1));
      const output = new TextDecoder().decode(bytes, { stream: true });
      const rest = goOn(output);
      const pending = bytes.length - utf8(output).length;
      const wish =
        rest === ''
          ? toy.ends[0]
          : pending > 0
            ? utf8(rest ?? '')[pending]
            : toy.encode([...(rest ?? '')].slice(0, 8).join(''))[0];
      if (wish !== undefined) logits[row * size + wish] = doubted?.test(output) ? 6 : 12;
    }
    return logits;
  };
  const sequence = new Sequence(
    { batchSize: 64, rowCost: 0.3, run, dispose: async () => {} },
    { logitCount: size, contextSize: 5000 },
  );
  const events: DecodeEvent[] = [];
  const result = await decode(job, sequence, new AbortController().signal, (event) => events.push(event));
  return { ...result, deltas: events.flatMap((event) => (event.type === 'text' ? [event.text] : [])) };
}
