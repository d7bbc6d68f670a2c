import { EngineError } from '../../request/engine-error.ts';
import { webLlmBindingBytes, type Device } from '../../hub/device.ts';
import { downloadFiles, openPresent, type ModelFiles } from '../../hub/download/download-files.ts';
import { readText, type StoredFile } from '../../hub/store/file-store.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import {
  HUGGING_FACE,
  requireFile,
  requireJson,
  type JsonObject,
  type ModelFolder,
} from '../../hub/model-folder.ts';
import type { DownloadOptions } from '../formats/model-format.ts';
import {
  largestTensorBytes,
  libraryFor,
  MLC_CONFIG,
  OLD_TENSOR_INDEX,
  shardSizes,
  SMALL_FILES,
  TENSOR_INDEX,
  upstreamLibraries,
} from './layout.ts';
import type { KernelLibrary } from './libraries.ts';

/** All that can refuse a model comes before its weights are fetched. */
export async function downloadMlc(
  folder: ModelFolder,
  id: string,
  { runsOn, signal, onProgress }: DownloadOptions,
): Promise<{ files: ModelFiles; libraryUrl: string }> {
  if (runsOn) requireGpu(id, runsOn);
  const config = await requireJson(folder, MLC_CONFIG);
  const library = libraryFor(id, config);
  if (runsOn) requireFloat16(id, config, runsOn);

  const files = await openPresent(folder, SMALL_FILES);
  const index =
    (await folder.open(TENSOR_INDEX)) ??
    (await folder.open(OLD_TENSOR_INDEX)) ??
    (await requireFile(folder, TENSOR_INDEX));
  const tensors: JsonObject = JSON.parse(await readText(index));
  const shards = shardSizes(tensors);
  if (!shards) {
    throw new EngineError(
      'model_damaged',
      `${TENSOR_INDEX} in ${folder.location} does not list weights beside it. Convert the model again.`,
    );
  }
  if (runsOn) requireBinding(id, largestTensorBytes(tensors), runsOn);
  const { file, url } = await openLibrary(folder, library, signal);
  const large = await downloadFiles(folder, new Map([['tokenizer.json', 0], ...shards]), onProgress);
  await refuseShortShards(folder, large, shards);
  return {
    files: new Map([...files, [TENSOR_INDEX, index], [library.hostedName, file], ...large]),
    libraryUrl: url,
  };
}

export function requireGpu(id: string, { gpu }: Device): void {
  if (gpu?.suitsWebLlm) return;
  throw new EngineError(
    'device_unsupported',
    `${id} needs WebGPU, and ${gpu ? "this GPU's limits are too low" : 'there is none here'}. ` +
      'Choose a SmolLM2 model, which runs without a GPU.',
  );
}

/** web-llm finds out that float16 is missing only after it has read the weights. */
function requireFloat16(id: string, { quantization }: JsonObject, { gpu }: Device): void {
  if (gpu?.shaderF16 || !String(quantization).includes('f16')) return;
  throw new EngineError(
    'device_unsupported',
    `${id} computes in float16 (${quantization}), which this GPU lacks. Choose its q4f32_1 build.`,
  );
}

/** web-llm does not check this, and WebGPU drops the work on a buffer that is too large to bind. */
function requireBinding(id: string, tensorBytes: number, { gpu }: Device): void {
  const limit = gpu ? webLlmBindingBytes(gpu) : 0;
  if (tensorBytes <= limit) return;
  throw new EngineError(
    'device_unsupported',
    `${id} has a tensor of ${formatBytes(tensorBytes)}, and web-llm can use ${formatBytes(limit)} at once ` +
      'on this GPU. Choose a smaller model, such as Qwen3-0.6B.',
  );
}

/** A stored copy, then one beside the model, so that a host of one's own is enough; then MLC's. */
async function openLibrary(
  folder: ModelFolder,
  { hostedName, upstreamName }: KernelLibrary,
  signal: AbortSignal | undefined,
): Promise<{ file: StoredFile; url: string }> {
  const upstream = upstreamLibraries(signal);
  const mayHostIt = !folder.location.startsWith(HUGGING_FACE) && !(await upstream.stored(upstreamName));
  const hosted = mayHostIt && (await folder.open(hostedName));
  if (hosted) return { file: hosted, url: folder.location + hostedName };
  return { file: await requireFile(upstream, upstreamName), url: upstream.location + upstreamName };
}

/** A shard has no header by which to tell that it is whole. */
async function refuseShortShards(
  folder: ModelFolder,
  files: ModelFiles,
  sizes: ReadonlyMap<string, number>,
): Promise<void> {
  const short = [...files].filter(([name, file]) => file.size < (sizes.get(name) ?? 0)).map(([name]) => name);
  if (short.length === 0) return;
  for (const name of short) await folder.copy?.remove(name);
  throw new EngineError(
    'model_damaged',
    `${short[0]} in ${folder.location} is cut short. It was not kept: try again, or use another copy.`,
  );
}
