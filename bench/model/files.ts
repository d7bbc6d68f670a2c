import { mkdirSync, readdirSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { locateModel } from '../../src/hub/locate-model.ts';
import { requireFile, requireJson } from '../../src/hub/model-folder.ts';
import { checkpointGguf } from '../../src/model/weights/testing/checkpoint-gguf.ts';
import { run } from '../peers.ts';
import type { ModelFile } from './contender.ts';

/** Finds the file in `folder`, or makes it there. */
export async function modelFile(folder: string, model: string, type: string): Promise<ModelFile> {
  mkdirSync(folder, { recursive: true });
  const found = readdirSync(folder).find((name) => name.includes(model) && name.endsWith(`${type}.gguf`));
  const path = resolve(folder, found ?? `SmolLM2-${model}-${type}.gguf`);
  if (!found) {
    console.error(`Making ${path}`);
    const draft = join(folder, 'unfinished');
    if (type === 'Q8_0') writeFileSync(draft, await fromCheckpoint(model));
    else quantise((await modelFile(folder, model, 'Q8_0')).path, draft, type);
    renameSync(draft, path);
  }
  return { model, type, path, bytes: statSync(path).size };
}

async function fromCheckpoint(size: string): Promise<Uint8Array> {
  const folder = await locateModel(`HuggingFaceTB/SmolLM2-${size}-Instruct`, {});
  return checkpointGguf('Q8_0', {
    config: await requireJson(folder, 'config.json'),
    tokenizerJson: await requireJson(folder, 'tokenizer.json'),
    tokenizerConfig: await requireJson(folder, 'tokenizer_config.json'),
    files: [await requireFile(folder, 'model.safetensors')],
    preTokenizer: 'smollm',
  });
}

function quantise(from: string, to: string, type: string): void {
  try {
    run('llama-quantize', '--allow-requantize', from, to, type);
  } catch (cause) {
    const advice = "Put llama.cpp's llama-quantize on the PATH, or name a folder that has the file.";
    throw new Error(`A ${type} file could not be made. ${advice}`, { cause });
  }
}
