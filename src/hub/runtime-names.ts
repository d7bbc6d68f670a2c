/**
 * The runtimes, each with the file that marks a folder as a model for it. After a line is added here, the
 * compiler asks for the new runtime wherever one is looked up by name.
 */
export const CONFIG_FILES = {
  onnx: 'config.json',
  'web-llm': 'mlc-chat-config.json',
};

export type RuntimeName = keyof typeof CONFIG_FILES;

export const RUNTIME_NAMES = Object.keys(CONFIG_FILES) as RuntimeName[];
