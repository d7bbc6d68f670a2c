// Rewrites llama-cpp-logits.json. Its argument is a folder in which node-llama-cpp 3.22.1 or later is installed.
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { outlineGguf } from './outline-gguf.ts';
import { TINY, TINY_CONTEXT_SIZE, TINY_MODELS, TINY_PASSES } from './tiny-models.ts';

const entry = resolve(process.argv[2], 'node_modules/node-llama-cpp/dist/index.js');
const { getLlama } = await import(pathToFileURL(entry).href);
const llama = await getLlama({ gpu: false, build: 'never', logLevel: 'error' });

async function logitsOf(modelPath: string) {
  const model = await llama.loadModel({ modelPath });
  const context = await model.createContext({
    contextSize: TINY_CONTEXT_SIZE,
    threads: 1,
    flashAttention: false,
    experimentalKvCacheKeyType: 'F32',
    experimentalKvCacheValueType: 'F32',
  });
  const sequence = context.getSequence();
  const rows: string[] = [];
  for (const { tokens } of TINY_PASSES) {
    const last = [tokens.at(-1), { generateNext: { logits: true } }];
    const { logits } = (await sequence.controlledEvaluate([...tokens.slice(0, -1), last])).at(-1).next;
    rows.push(Array.from({ length: TINY.vocabulary }, (_, token) => logits.get(token).toFixed(4)).join(' '));
  }
  await model.dispose();
  return rows;
}

const scratch = await mkdtemp(join(tmpdir(), 'bridle-'));
const logits: Record<string, string[]> = {};
for (const [index, [name, outline]] of Object.entries(TINY_MODELS).entries()) {
  const path = join(scratch, `${index}.gguf`);
  await writeFile(path, await outlineGguf(outline));
  logits[name] = await logitsOf(path);
}
const recording = JSON.stringify({ llamaCpp: llama.llamaCppRelease.release, logits }, null, 2);
await writeFile(new URL('llama-cpp-logits.json', import.meta.url), `${recording}\n`);
await rm(scratch, { recursive: true });
