import { hasHardwareGpu, webLlmBindingBytes, type Device } from './device.ts';
import type { RuntimeName } from './format-names.ts';
import type { ComputeDevice } from './load-options.ts';

export interface CatalogueModel {
  id: string;
  label: string;
  runtime: RuntimeName;
  /** Exact where there is a revision, and otherwise an estimate. */
  downloadBytes: number;
  /** Whether it fits in a phone's tab, which may be ended before it takes 1.5 GB. */
  suitsPhone?: true;
  /** For web-llm models, the embedding matrix at four bits a weight. */
  largestTensorBytes?: number;
  /** The repository's commit, so that a later upload cannot change what users get. */
  revision?: string;
}

export const TEST_MODEL = 'HuggingFaceTB/SmolLM2-135M-Instruct';

/** In order of preference. The large ones come last: they are no remedy for another model's failure. */
export const catalogue: readonly CatalogueModel[] = [
  {
    id: 'Qwen3-1.7B',
    label: 'Qwen3 1.7B',
    runtime: 'web-llm',
    downloadBytes: 985e6,
    largestTensorBytes: (151_936 * 2048) / 2,
  },
  {
    id: 'Qwen3-0.6B',
    label: 'Qwen3 0.6B',
    runtime: 'web-llm',
    downloadBytes: 350e6,
    largestTensorBytes: (151_936 * 1024) / 2,
  },
  {
    id: 'HuggingFaceTB/SmolLM2-360M-Instruct',
    label: 'SmolLM2 360M',
    runtime: 'bridle',
    downloadBytes: 725_779_468,
    suitsPhone: true,
    revision: 'a10cc1512eabd3dde888204e902eca88bddb4951',
  },
  {
    id: TEST_MODEL,
    label: 'SmolLM2 135M',
    runtime: 'bridle',
    downloadBytes: 271_165_108,
    suitsPhone: true,
    revision: '12fd25f77366fa6b3b4b768ec3050bf629380bac',
  },
  {
    id: 'Qwen/Qwen3-0.6B-GGUF:Q8_0',
    label: 'Qwen3 0.6B GGUF',
    runtime: 'bridle',
    downloadBytes: 639e6,
    suitsPhone: true,
  },
  {
    id: 'ggml-org/gemma-3-1b-it-GGUF:Q4_K_M',
    label: 'Gemma 3 1B GGUF',
    runtime: 'bridle',
    downloadBytes: 806e6,
    suitsPhone: true,
  },
  {
    id: 'ggml-org/Qwen3-1.7B-GGUF:Q4_K_M',
    label: 'Qwen3 1.7B GGUF',
    runtime: 'bridle',
    downloadBytes: 1300e6,
  },
  {
    // No revision: a pinned one would fetch it again for those who have it stored as `main`.
    id: 'HuggingFaceTB/SmolLM2-1.7B-Instruct',
    label: 'SmolLM2 1.7B',
    runtime: 'bridle',
    downloadBytes: 3_424_887_312,
  },
  {
    id: 'Qwen3-4B',
    label: 'Qwen3 4B',
    runtime: 'web-llm',
    downloadBytes: 2280e6,
    largestTensorBytes: (151_936 * 2560) / 2,
  },
];

export function findModel(id: string): CatalogueModel | undefined {
  return catalogue.find((model) => model.id === id);
}

/** The models that `device` can run as `wanted`, best first. The first is its default; the list is never empty. */
export function modelsFor(device: Device, wanted?: ComputeDevice): CatalogueModel[] {
  const bindable =
    wanted !== 'wasm' && hasHardwareGpu(device) && device.gpu?.suitsWebLlm
      ? webLlmBindingBytes(device.gpu)
      : 0;
  return catalogue.filter(
    ({ largestTensorBytes = 0, suitsPhone }) =>
      largestTensorBytes <= bindable && (suitsPhone || !device.phone),
  );
}
