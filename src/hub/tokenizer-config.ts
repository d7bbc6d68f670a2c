import { readText } from './store/file-store.ts';
import { optionalJson, type JsonObject, type ModelFolder } from './model-folder.ts';

/** The one folder within a model's that belongs to it. */
export const TEMPLATE_FOLDER = 'additional_chat_templates';
export const TOOL_TEMPLATE = `${TEMPLATE_FOLDER}/tool_use.jinja`;
export const SPECIAL_TOKENS = 'special_tokens_map.json';
export const TOKENIZER_CONFIG_FILES = [
  'tokenizer_config.json',
  'chat_template.jinja',
  TOOL_TEMPLATE,
  SPECIAL_TOKENS,
];

/** `tokenizer_config.json`, with what other files say in its place, as transformers merges them. */
export async function readTokenizerConfig(folder: ModelFolder): Promise<JsonObject> {
  const config = (await optionalJson(folder, 'tokenizer_config.json')) ?? {};
  const tokens = config.added_tokens_decoder ? undefined : await optionalJson(folder, SPECIAL_TOKENS);
  const usual = await readTemplate(folder, 'chat_template.jinja');
  const forTools = await readTemplate(folder, TOOL_TEMPLATE);
  const templates =
    usual && forTools
      ? [
          { name: 'default', template: usual },
          { name: 'tool_use', template: forTools },
        ]
      : usual;
  return { ...config, ...tokens, ...(templates && { chat_template: templates }) };
}

async function readTemplate(folder: ModelFolder, name: string): Promise<string | undefined> {
  const file = await folder.open(name);
  // Jinja reads any line ending as a line feed, and Git on Windows checks this file out with CRLF.
  return file && (await readText(file)).replace(/\r\n?/g, '\n');
}
