import { readText } from './file-store.ts';
import { optionalJson, type JsonObject, type ModelFolder } from './model-folder.ts';

export const TOKENIZER_CONFIG_FILES = ['tokenizer_config.json', 'chat_template.jinja'];

/** `tokenizer_config.json`, with the template that newer checkpoints keep in a file of its own. */
export async function readTokenizerConfig(folder: ModelFolder): Promise<JsonObject> {
  const config = (await optionalJson(folder, 'tokenizer_config.json')) ?? {};
  const template = await folder.open('chat_template.jinja');
  if (!template) return config;
  // Jinja reads any line ending as a line feed, and Git on Windows checks this file out with CRLF.
  return { ...config, chat_template: (await readText(template)).replace(/\r\n?/g, '\n') };
}
