import type { InitProgressCallback } from '@mlc-ai/web-llm';
import type { LoadOptions } from '../../models/loaded-model.ts';

/** web-llm counts from 0 to 1 for each of download, upload and compilation. Only its text tells which. */
export function progressReader(
  totalBytes: number,
  onProgress: LoadOptions['onProgress'],
): InitProgressCallback {
  let preparing = false;
  return ({ progress, text }) => {
    if (/^(Start to fetch|Fetching)/.test(text)) {
      onProgress?.({ phase: 'download', loadedBytes: Math.round(progress * totalBytes), totalBytes });
    } else if (!preparing) {
      preparing = true;
      onProgress?.({ phase: 'prepare', loadedBytes: 0, totalBytes: 0 });
    }
  };
}
