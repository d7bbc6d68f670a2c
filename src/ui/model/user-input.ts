import { findModel } from '../../hub/catalogue.ts';
import { namesGguf, plainAddress, REPOSITORY_ID } from '../../hub/model-address.ts';
import { isGgufName } from '../../hub/gguf/gguf-names.ts';
import { CONFIG_FILES } from '../../hub/format-names.ts';
import { TOOL_TEMPLATE } from '../../hub/tokenizer-config.ts';
import { pickGguf, type PickedModel } from './picked-gguf.ts';

/** All that can be told of a typed address without fetching anything. */
export function checkAddress(typed: string): { id: string } | { fault: string } {
  const id = plainAddress(typed.trim());
  if (namesGguf(id)) return { id };
  const isUrl = /^(https?:\/|\.{0,2})\//i.test(id) && URL.canParse(id, 'https://any.invalid');
  if (isUrl) return { id: /[/?#]$|\?/.test(id) ? id : `${id}/` };
  if (REPOSITORY_ID.test(id) || findModel(id)) return { id };
  return {
    fault:
      'Give a Hugging Face id such as `Qwen/Qwen3-0.6B-GGUF:Q8_0`, or the URL of a GGUF file or of the folder that holds `config.json`.',
  };
}

/** `chosen` is what an input with `webkitdirectory` gives: every file under one folder. */
export function checkFolder(chosen: File[]): PickedModel {
  const name = chosen.at(0)?.webkitRelativePath.split('/')[0];
  if (!name) return { fault: 'That folder is empty.' };
  const paths = chosen.map((file) => [file.webkitRelativePath.slice(name.length + 1), file] as const);
  const files = new Map(paths.filter(([path, file]) => path === file.name || path === TOOL_TEMPLATE));
  const names = [...files.keys()];
  const ggufs = [...files.values()].filter((file) => isGgufName(file.name));
  if (ggufs.length > 0 && !names.some((file) => file.endsWith('.safetensors'))) return pickGguf(ggufs);
  if (Object.values(CONFIG_FILES).some((config) => files.has(config)))
    return { picked: { kind: 'folder', name }, files };
  return {
    fault: `There is no GGUF file, \`config.json\` or \`mlc-chat-config.json\` in ${name}. Choose the folder that holds it.`,
  };
}
