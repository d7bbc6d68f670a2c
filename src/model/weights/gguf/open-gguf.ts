import { EngineError } from '../../../request/engine-error.ts';
import type { StoredFile } from '../../../hub/store/file-store.ts';
import { GgufError } from '../../../grammar/vocabulary/gguf/cursor.ts';
import type { Metadata } from '../../../grammar/vocabulary/gguf/metadata.ts';
import { storedTensor, type Tensor } from '../tensor.ts';
import type { Weights } from '../weights.ts';
import { readGgufHeader, type GgufHeader, type ListedTensor } from './header.ts';
import { isTextTensor, withoutOllamaSpellings } from './ollama.ts';
import { OTHER_TYPE_NAMES } from './type-ids.ts';

/** A model from its one file, or from its parts in order. Only their headers are read. */
export async function openGguf(files: StoredFile[]): Promise<Weights> {
  const headers = await Promise.all(files.map((file, index) => readPart(file, index, files.length)));
  const setting = headers[0].metadata;
  refuseCompanion(setting);
  checkParts(headers);

  const tensors = new Map<string, Tensor>();
  headers.forEach((header, index) => {
    for (const listed of header.tensors.filter(({ name }) => isTextTensor(name))) {
      if (tensors.has(listed.name)) throw mismatch(`two of them hold ${listed.name}`);
      tensors.set(
        listed.name,
        storedTensor(files[index], { ...listed, type: listed.type ?? refuseType(listed) }),
      );
    }
  });
  return withoutOllamaSpellings({ setting, tensors });
}

async function readPart(file: StoredFile, index: number, count: number): Promise<GgufHeader> {
  try {
    return await readGgufHeader(file);
  } catch (error) {
    if (!(error instanceof GgufError)) throw error;
    const place = count > 1 ? `Part ${index + 1} of ${count}: ` : '';
    throw new EngineError('model_damaged', `${place}${error.message} Download or convert it again.`);
  }
}

/** Repositories keep these beside the models, under like names. */
function refuseCompanion(setting: Metadata): void {
  const type = setting('general.type');
  const refuse = (what: string, advice: string): never => {
    throw new EngineError('model_unsupported', `This GGUF file is ${what}, not a language model. ${advice}.`);
  };
  const chooseModel = "Choose the model's own file, such as its Q4_K_M";
  if (type === 'mmproj' || setting('general.architecture') === 'clip') {
    refuse('a projector for images or sound (mmproj)', chooseModel);
  }
  if (type === 'imatrix') refuse('an importance matrix', chooseModel);
  if (type === 'adapter') {
    refuse('a LoRA adapter', 'Merge it into its base model with llama-export-lora, and choose the result');
  }
}

function checkParts(headers: GgufHeader[]): void {
  headers.forEach(({ metadata }, index) => {
    // llama-gguf-split leaves a count of 0 in a file that it has merged.
    const count = Number(metadata('split.count')) || 1;
    const number = Number(metadata('split.no') ?? 0);
    if (count === headers.length && number === index) return;
    if (headers.length > 1)
      throw mismatch(`file ${index + 1} of ${headers.length} is part ${number + 1} of ${count}`);
    throw new EngineError(
      'model_damaged',
      `This GGUF file is part ${number + 1} of ${count} of a model. Give all the parts, under their own names.`,
    );
  });
  const stated = Number(headers[0].metadata('split.tensors.count'));
  const held = headers.reduce((sum, { tensors }) => sum + tensors.length, 0);
  if (headers.length > 1 && stated !== held) throw mismatch(`they hold ${held} tensors, not ${stated}`);
}

function mismatch(fault: string): EngineError {
  return new EngineError(
    'model_damaged',
    `These GGUF files are not the parts of one model: ${fault}. Download all the parts of one quantisation.`,
  );
}

function refuseType({ name, typeId }: ListedTensor): never {
  throw new EngineError(
    'model_unsupported',
    `This GGUF file cannot be run: its tensor ${name} is of type ${OTHER_TYPE_NAMES[typeId] ?? typeId}. ` +
      'Choose another quantisation of the model, such as Q4_K_M, Q4_0 or Q8_0.',
  );
}
