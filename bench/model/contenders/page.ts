import { probeDevice } from '../../../src/hub/device.ts';
import { loadModel } from '../../../src/model/load/load-model.ts';
import type { Contender, Setup } from '../contender.ts';
import { contenderOf, openBridle } from './bridle.ts';
import { openWllama } from './wllama.ts';

export { startEngine } from './start-engine.ts';
export { probeDevice };

export const contenders = {
  chromium: (setup: Setup) => openBridle(setup),
  plain: (setup: Setup) => openBridle(setup, false),
  wllama: openWllama,
  'web-llm': openWebLlm,
};

/** It reads no GGUF, so it gets MLC's four-bit conversion of the same model, from Hugging Face. */
async function openWebLlm({ file, contextSize }: Setup): Promise<Contender> {
  const floats = (await probeDevice()).gpu?.shaderF16 ? 'f16' : 'f32';
  const model = `mlc-ai/SmolLM2-${file.model}-Instruct-q4${floats}_1-MLC`;
  return contenderOf((await loadModel({ model, contextSize })).sequence);
}
