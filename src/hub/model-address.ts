import { HUGGING_FACE } from './model-folder.ts';

export const REPOSITORY_ID = /^\w[\w.-]*\/\w[\w.-]*$/;

const HUB_PAGE =
  /^(?:https?:\/\/)?(?:www\.)?(?:huggingface|hf)\.co\/(\w[\w.-]*\/\w[\w.-]*)(?:\/(?:tree|blob)\/([^/?#]+)([^?#]*))?\/?(?:[?#].*)?$/i;
const MODEL_FILE = /\/(config\.json|mlc-chat-config\.json|[^/]+\.safetensors)(\?.*)?$/;

/** Turns what people paste, such as a model's page or a link to one of its files, into an id or a folder's URL. */
export function plainAddress(pasted: string): string {
  const [, repository, revision = 'main', path = ''] = HUB_PAGE.exec(pasted) ?? [];
  if (!repository) return /^https?:\/\//i.test(pasted) ? pasted.replace(MODEL_FILE, '/') : pasted;
  const subfolder = path.replace(MODEL_FILE, '').replace(/\/$/, '');
  if (revision === 'main' && !subfolder) return repository;
  return `${HUGGING_FACE}/${repository}/resolve/${revision}${subfolder}/`;
}

/** A GGUF file, a repository of them, or llama.cpp's `REPOSITORY:QUANTISATION`. */
export function namesGguf(id: string): boolean {
  return /[-._]gguf(?:$|[/:?])/i.test(id);
}

export function ggufRefusal(id: string): string {
  return (
    `${id} holds GGUF weights, which Bridle cannot run. Give the repository that they were made from, which has ` +
    'safetensors (its page names it as the base model), or an MLC build from huggingface.co/mlc-ai.'
  );
}
