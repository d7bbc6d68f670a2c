import { readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join, relative, sep } from 'node:path';
import { EngineError } from '../../request/engine-error.ts';
import { diskFolder } from '../local-files.node.ts';
import type { LocalGguf } from '../model-folder.ts';

// Ollama keeps `manifests/HOST/NAMESPACE/MODEL/TAG`, which lists layers, and each layer as `blobs/sha256-…`.
// Nothing here writes to either.

const DEFAULT_PATH = ['registry.ollama.ai', 'library'];
/** Where the service that Ollama's installer sets up on Linux keeps its models. */
const SERVICE_STORE = '/usr/share/ollama/.ollama/models';
const NAME = /^((?:\w[\w.-]*\/){0,2}\w[\w.-]*)(?::(\w[\w.-]*))?$/;
const LAYER_TYPE = 'application/vnd.ollama.image.';

interface Layer {
  mediaType: string;
  digest: string;
}

function stores(): string[] {
  const named = process.env.OLLAMA_MODELS;
  return named ? [named] : [join(homedir(), '.ollama', 'models'), SERVICE_STORE];
}

export async function ollamaGguf(name: string): Promise<LocalGguf | undefined> {
  const [, model, tag = 'latest'] = NAME.exec(name) ?? [];
  if (!model) return undefined;
  const given = model.split('/');
  const path = ['manifests', ...DEFAULT_PATH.slice(0, 3 - given.length), ...given, tag];
  for (const store of stores()) {
    const manifest = await findInAnyCase(store, path);
    if (manifest) return readManifest(name, manifest, join(store, 'blobs'));
  }
  return undefined;
}

/** As `ollama list` writes them. */
export async function ollamaNames(): Promise<string[]> {
  const names = new Set<string>();
  for (const root of stores().map((store) => join(store, 'manifests'))) {
    for (const entry of await readdir(root, { recursive: true, withFileTypes: true }).catch(() => [])) {
      const path = relative(root, entry.parentPath).split(sep);
      const shared = path[0] !== DEFAULT_PATH[0] ? 0 : path[1] !== DEFAULT_PATH[1] ? 1 : 2;
      const name = `${path.slice(shared).join('/')}:${entry.name}`;
      if (path.length === 3 && NAME.test(name)) names.add(name);
    }
  }
  return [...names].sort();
}

async function findInAnyCase(folder: string, [first, ...rest]: string[]): Promise<string | undefined> {
  const names = await readdir(folder).catch(() => []);
  for (const name of names.filter((each) => each.toLowerCase() === first.toLowerCase())) {
    const found = rest.length > 0 ? await findInAnyCase(join(folder, name), rest) : join(folder, name);
    if (found) return found;
  }
  return undefined;
}

async function readManifest(name: string, path: string, blobs: string): Promise<LocalGguf> {
  const damaged = (fault: string): EngineError =>
    new EngineError(
      'model_damaged',
      `Ollama's ${name} is damaged: ${fault}. Run "ollama pull ${name}" again.`,
    );
  const unsupported = (reason: string): EngineError =>
    new EngineError('model_unsupported', `Ollama's ${name} cannot be run: ${reason}.`);

  const layers = await readLayers(path).catch(() => undefined);
  if (!layers) throw damaged(`${path} is not a manifest`);
  const blobsOf = (type: string): string[] =>
    layers
      .filter((layer) => layer.mediaType === LAYER_TYPE + type)
      .map((layer) => layer.digest.replace(':', '-'));

  const [parts, [template], [params]] = ['model', 'template', 'params'].map(blobsOf);
  if (parts.length === 0) {
    throw unsupported("it has no GGUF file here. Choose a model that is not one of the cloud's or of MLX");
  }
  if (blobsOf('adapter').length > 0) {
    throw unsupported('it has a LoRA adapter. Merge that into its base model with llama-export-lora');
  }
  const folder = diskFolder(blobs);
  for (const blob of [...parts, template, params].filter(Boolean)) {
    if (!(await folder.has(blob))) throw damaged(`${join(blobs, blob)} is missing`);
  }
  const stop = params ? await readStop(join(blobs, params)).catch(() => undefined) : [];
  if (!stop) throw damaged(`${join(blobs, params)} does not hold parameters`);
  const goTemplate = template && (await readFile(join(blobs, template), 'utf8'));
  return { folder, parts, ollama: { goTemplate, stop } };
}

async function readStop(path: string): Promise<string[]> {
  return [JSON.parse(await readFile(path, 'utf8')).stop].flat().filter((text) => typeof text === 'string');
}

async function readLayers(path: string): Promise<Layer[] | undefined> {
  const layers: Layer[] = JSON.parse(await readFile(path, 'utf8')).layers ?? [];
  return layers.every(({ digest }) => /^sha256[:-][\da-f]{64}$/.test(digest)) ? layers : undefined;
}
