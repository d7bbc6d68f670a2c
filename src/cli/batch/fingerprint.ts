import { createHash } from 'node:crypto';
import { open, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { BatchRequest } from '../../engine/batch/batch.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';

const SAMPLES = 16;
const SAMPLE_BYTES = 65_536;
const MODEL_FILE = /^(config\.json|tokenizer.*\.json|.*\.(safetensors|gguf|jinja))$/;

/** A digest of each thing that decides a run's results, under the word that a message calls it by. */
export type Fingerprint = Record<'input' | 'prompt' | 'constraint' | 'settings' | 'model', string>;

const digestOf = (value: unknown): string => createHash('sha256').update(writeExactJson(value)).digest('hex');

export function fingerprintOf(input: string, request: BatchRequest, model: unknown): Fingerprint {
  const {
    messages,
    source,
    schema,
    schemaOptions,
    grammar,
    lark,
    regex,
    format,
    tools,
    choices,
    ...settings
  } = request;
  return {
    input,
    prompt: digestOf([messages, source]),
    constraint: digestOf([schema, schemaOptions, grammar, lark, regex, format, tools, choices]),
    settings: digestOf(settings),
    model: digestOf(model),
  };
}

/** A model on this machine is known by its files, wherever they lie. Any other is known by its name. */
export async function identityOfModel(model: string): Promise<string[]> {
  const entry = await stat(model).catch(() => undefined);
  if (!entry) return [model];
  const names = entry.isDirectory() ? (await readdir(model)).filter((name) => MODEL_FILE.test(name)) : [''];
  return Promise.all(names.sort().map((name) => sampledDigest(join(model, name))));
}

/** Other weights differ all through a file, so a few parts tell them apart, in much less time than the whole. */
async function sampledDigest(path: string): Promise<string> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const hash = createHash('sha256').update(String(size));
    for (let index = 0; index < SAMPLES; index++) {
      const position = Math.floor((Math.max(size - SAMPLE_BYTES, 0) * index) / (SAMPLES - 1));
      hash.update((await file.read(Buffer.alloc(SAMPLE_BYTES), 0, SAMPLE_BYTES, position)).buffer);
    }
    return hash.digest('hex');
  } finally {
    await file.close();
  }
}
