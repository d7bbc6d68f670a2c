import { findModel } from '../../hub/catalogue.ts';
import { ggufRefusal, namesGguf, plainAddress, REPOSITORY_ID } from '../../hub/model-address.ts';
import { pickedId } from '../../hub/picked-copies.ts';
import type { PickedFiles } from '../../hub/picked-folder.ts';
import { CONFIG_FILES } from '../../hub/runtime-names.ts';
import { TOOL_TEMPLATE } from '../../hub/tokenizer-config.ts';

type Checked<Found> = ({ id: string } & Found) | { fault: string };

/** All that can be told of a typed address without fetching anything. */
export function checkAddress(typed: string): Checked<object> {
  const id = plainAddress(typed.trim());
  if (namesGguf(id)) return { fault: ggufRefusal(id) };
  const isUrl = /^(https?:\/|\.{0,2})\//i.test(id) && URL.canParse(id, 'https://any.invalid');
  if (isUrl) return { id: /[/?#]$|\?/.test(id) ? id : `${id}/` };
  if (REPOSITORY_ID.test(id) || findModel(id)) return { id };
  return {
    fault:
      'Give a Hugging Face id such as `Qwen/Qwen3-0.6B`, or the URL of the folder that holds `config.json`.',
  };
}

/** `chosen` is what an input with `webkitdirectory` gives: every file under one folder. */
export function checkFolder(chosen: File[]): Checked<{ files: PickedFiles }> {
  const name = chosen.at(0)?.webkitRelativePath.split('/')[0];
  if (!name) return { fault: 'That folder is empty.' };
  const paths = chosen.map((file) => [file.webkitRelativePath.slice(name.length + 1), file] as const);
  const files = new Map(paths.filter(([path, file]) => path === file.name || path === TOOL_TEMPLATE));
  const names = [...files.keys()];
  if (names.some(namesGguf) && !names.some((file) => file.endsWith('.safetensors'))) {
    return { fault: ggufRefusal(name) };
  }
  if (Object.values(CONFIG_FILES).some((config) => files.has(config)))
    return { id: pickedId({ kind: 'folder', name }), files };
  return {
    fault: `There is no \`config.json\` or \`mlc-chat-config.json\` in ${name}. Choose the folder that holds it.`,
  };
}
