import { fetchFile, UnclearAnswer, type Download } from './fetch-file.ts';
import { CONFIG_FILES } from '../format-names.ts';

/**
 * For a file that a model may well lack. Hosts of single-page apps answer a missing file with their page, and
 * buckets with HTTP 403. So do sign-in portals and gated models, but those withhold the configuration too.
 */
export async function fetchIfPresent(
  folder: URL,
  name: string,
  signal: AbortSignal,
): Promise<Download | undefined> {
  try {
    return await fetchFile(new URL(name, folder), signal);
  } catch (error) {
    if (!(error instanceof UnclearAnswer)) throw error;
    for (const config of Object.values(CONFIG_FILES)) {
      if (config !== name && (await fetchFile(new URL(config, folder), signal).catch(() => undefined)))
        return undefined;
    }
    throw error;
  }
}
