// Stands in for `@mlc-ai/web-llm` in the package's worker. It runs only when an MLC model is opened.
import type * as WebLlm from '@mlc-ai/web-llm';

// The user's bundler only copies this file. Had it seen the import, Vite would have folded the module into the
// worker, to be fetched by everybody, or refused to build.
const file = new URL('@mlc-ai/web-llm/lib/index.js', import.meta.url);

export const { MLCEngine, modelVersion }: typeof WebLlm = await import(
  /* @vite-ignore */ /* webpackIgnore: true */ file.href
);
