import { fetchFile, UnclearAnswer, type Download } from './fetch-file.ts';
import { CONFIG_FILES } from './runtime-names.ts';

/**
 * For a file that a model may well lack. Hosts of single-page apps answer a missing file with their page, and
 * buckets with HTTP 403. So do sign-in portals and gated models, but those withhold the configuration too.
 */
export async function fetchIfPresent(url: URL, signal: AbortSignal): Promise<Download | undefined> {
  try {
    return await fetchFile(url, signal);
  } catch (error) {
    if (error instanceof UnclearAnswer && (await servesConfigBeside(url, signal))) return undefined;
    throw error;
  }
}

async function servesConfigBeside(url: URL, signal: AbortSignal): Promise<boolean> {
  for (const name of Object.values(CONFIG_FILES)) {
    const config = new URL(name, url);
    if (config.href !== url.href && (await fetchFile(config, signal).catch(() => undefined))) return true;
  }
  return false;
}
