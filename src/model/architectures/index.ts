import type { Program } from '../program.ts';
import type { Weights } from '../weights/weights.ts';
import { gemma3 } from './families/gemma3.ts';
import { gemma4 } from './families/gemma4.ts';
import { granite } from './families/granite.ts';
import { lfm2 } from './families/lfm2.ts';
import { llama } from './families/llama.ts';
import { phi3 } from './families/phi3.ts';
import { qwen2 } from './families/qwen2.ts';
import { qwen3 } from './families/qwen3.ts';
import { qwen35 } from './families/qwen35.ts';
import { smollm3 } from './families/smollm3.ts';
import { refuseOtherKinds, refuseUnusedSettings } from './other-settings.ts';
import { ProgramBuilder } from './program-builder.ts';
import { damaged, shown, unsupported } from './refusals.ts';
import { ArchitectureSettings } from './settings.ts';
import { TensorLedger } from './tensor-ledger.ts';

/** By `general.architecture`. */
export const FAMILIES: Record<string, (model: ProgramBuilder) => Program> = {
  llama,
  qwen2,
  qwen3,
  qwen35,
  gemma3,
  gemma4,
  smollm3,
  granite,
  phi3,
  lfm2,
};

/** Reads headers alone, so a model can be refused before its weights are fetched. */
export function buildProgram(weights: Weights, contextSize: number): Program {
  const architecture = architectureOf(weights);
  const settings = new ArchitectureSettings(weights, architecture);
  refuseOtherKinds(settings);
  const tensors = new TensorLedger(weights.tensors);
  const program = FAMILIES[architecture](new ProgramBuilder(settings, tensors, contextSize));
  refuseUnusedSettings(settings, contextSize);
  tensors.refuseLeftovers();
  return program;
}

/** The most tokens that the model was made to see. */
export function maxContextOf(weights: Weights): number {
  return new ArchitectureSettings(weights, architectureOf(weights)).count('context_length');
}

function architectureOf(weights: Weights): string {
  const architecture = weights.setting('general.architecture');
  if (typeof architecture !== 'string') throw damaged('it lacks the setting general.architecture');
  const type = weights.setting('general.type');
  if (type === 'adapter' || type === 'mmproj') {
    throw unsupported(`general.type is ${shown(type)}, so it is only an addition to a model`);
  }
  if (Object.hasOwn(FAMILIES, architecture)) return architecture;
  const known = new Intl.ListFormat('en-GB').format(Object.keys(FAMILIES));
  throw unsupported(`general.architecture is ${shown(architecture)}, and Bridle runs ${known}`);
}
