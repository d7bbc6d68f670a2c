/** What runs a model: Bridle's own kernels, or web-llm. */
export type RuntimeName = 'bridle' | 'web-llm';

/** How a model's files are laid out. */
export type FormatName = 'checkpoint' | 'gguf' | 'mlc';

export const RUNTIME_OF: Record<FormatName, RuntimeName> = {
  checkpoint: 'bridle',
  gguf: 'bridle',
  mlc: 'web-llm',
};

/** The formats that take a whole folder, each with the file that marks one. */
export const CONFIG_FILES = {
  checkpoint: 'config.json',
  mlc: 'mlc-chat-config.json',
};
