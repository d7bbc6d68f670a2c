import { isGgufName } from './gguf/gguf-names.ts';
import { HUGGING_FACE } from './model-folder.ts';

const REPOSITORY = /\w[\w.-]*\/\w[\w.-]*/.source;
export const REPOSITORY_ID = new RegExp(`^${REPOSITORY}$`);

const HUB = /^(?:https?:\/\/)?(?:www\.)?(?:huggingface|hf)\.co\//.source;
const TAGGED = new RegExp(`^(?:${HUB})?(${REPOSITORY}):(\\w.*)$`, 'i');
const HUB_PAGE = new RegExp(
  `${HUB}(${REPOSITORY})(?:/(tree|blob|resolve)/([^/?#]+)([^?#]*))?/?(?:[?#].*)?$`,
  'i',
);
/** What a model's page adds to its address when one of its quantisations is clicked. */
const SHOWN_FILE = /[?&]show_file_info=([^&#]+\.gguf)/i;
const MODEL_FILE = /\/(config\.json|mlc-chat-config\.json|[^/]+\.safetensors)(\?.*)?$/;

/** Turns what people paste, such as a model's page or a link to one of its files, into an id or a URL. */
export function plainAddress(pasted: string): string {
  const tagged = taggedRepository(pasted);
  if (tagged) return `${tagged.repository}:${tagged.tag}`;

  const [, repository, view, revision = 'main', pagePath = ''] = HUB_PAGE.exec(pasted) ?? [];
  const [, shownFile] = (repository && SHOWN_FILE.exec(pasted)) || [];
  const path = shownFile ? `/${shownFile}` : pagePath;
  const resolved = `${HUGGING_FACE}/${repository}/resolve/${revision}`;
  if (isGgufName(path))
    return revision === 'main' ? `${repository}:${unescaped(path.slice(1))}` : resolved + path;
  if (!repository || view === 'resolve')
    return /^https?:\/\//i.test(pasted)
      ? pasted.replace(MODEL_FILE, (_, _name, query = '') => `/${namingQuery(query) && query}`)
      : pasted;
  const subfolder = path.replace(MODEL_FILE, '').replace(/\/$/, '');
  return revision === 'main' && !subfolder ? repository : `${resolved}${subfolder}/`;
}

/** `OWNER/NAME:TAG`, where the tag is a quantisation, `latest` or the path of a GGUF file. */
export function taggedRepository(id: string): { repository: string; tag: string } | undefined {
  const [, repository, tag] = TAGGED.exec(id) ?? [];
  return repository && !/(^|\/)\.|\\/.test(tag) ? { repository, tag } : undefined;
}

/** In a browser, an address may be relative to the site. */
export function isWebAddress(id: string): boolean {
  return /^https?:\/\//i.test(id) || (/^\.{0,2}\//.test(id) && 'location' in globalThis);
}

/** Whether a plain address says by itself that it is a GGUF's: a file's URL, or a repository with a tag. */
export function namesGguf(id: string): boolean {
  if (taggedRepository(id)) return true;
  return /^(https?:\/|\.{0,2})\//i.test(id) && isGgufName(id.replace(/[?#].*/, ''));
}

/** A stray percent sign stands for itself. */
export function unescaped(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

/** These let a request in, or ask for a way of saving, as S3, Google, CloudFront, Azure and Hugging Face write them. */
const ACCESS_PARAMETER =
  /^(x-(amz|goog)-.*|expires|signature|policy|key-pair-id|awsaccesskeyid|googleaccessid|download)$/i;
const AZURE_PARAMETER = /^s(ig|v|s|r|rt|p|t|e|pr|ip|i|k(oid|tid|t|e|s|v))$/;

/** The part of a query that may say which model is meant. A signature that is renewed does not change it. */
export function namingQuery(search: string): string {
  const parameters = new URLSearchParams(search);
  const isAzure = parameters.has('sig');
  const naming = [...parameters].filter(
    ([name]) => !ACCESS_PARAMETER.test(name) && !(isAzure && AZURE_PARAMETER.test(name)),
  );
  return new URLSearchParams(naming).toString();
}
