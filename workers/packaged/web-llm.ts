// Stands in for `@mlc-ai/web-llm` in the package's worker. It runs only when an MLC model is opened.
import type * as WebLlm from '@mlc-ai/web-llm';
import { importFile } from './import-file.ts';

export const { MLCEngine, modelVersion } = await importFile<typeof WebLlm>(
  new URL('@mlc-ai/web-llm/lib/index.js', import.meta.url),
);
