import { HUGGING_FACE, type Platform } from './model-folder.ts';
import { opfsStore } from './opfs-store.ts';

export const platform: Platform = {
  store: () => opfsStore,
  defaultHub: () => HUGGING_FACE,
  tokenFor: () => undefined,
  localFolder: async () => undefined,
};
