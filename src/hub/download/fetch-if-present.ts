import { pause } from '../../async/retry.ts';
import { CONFIG_FILES } from '../format-names.ts';
import { fetchFile, type Download } from './fetch-file.ts';
import { RelayedAnswer, UnclearAnswer, WebPage } from './refusal.ts';

const PAUSE_SECONDS = 0.25;

/** 'unclear' where the host refuses the file, as it may do with any that it lacks. */
export type Presence = Download | 'unclear' | undefined;

/**
 * For a file that a model may well lack. Hosts of single-page apps answer a missing file with their page, and
 * buckets with HTTP 403. So do sign-in portals and gated models, but those withhold the configuration too.
 * Any host may also refuse for a moment, so it is asked twice. A file that `holdsTemplate` is given up only if the host
 * gives the same answer for a name that no file has.
 */
export async function fetchIfPresent(
  addressOf: (name: string) => URL,
  name: string,
  signal: AbortSignal,
  holdsTemplate = false,
): Promise<Presence> {
  const ask = (asked: string): Promise<Download | UnclearAnswer | undefined> =>
    fetchFile(addressOf(asked), signal).catch((error: unknown) => {
      if (error instanceof UnclearAnswer) return error;
      throw error;
    });
  const isFile = (answer: unknown): boolean => answer !== undefined && !(answer instanceof Error);

  const first = await ask(name);
  if (!(first instanceof UnclearAnswer)) return first;
  if (first instanceof RelayedAnswer) return 'unclear';
  let givesConfig = false;
  for (const config of Object.values(CONFIG_FILES)) {
    givesConfig ||= config !== name && isFile(await ask(config).catch(() => undefined));
  }
  const madeUpName = name.replace(/[^/]+$/, 'no-such-$&');
  const isUsualAnswer = givesConfig && (!holdsTemplate || (await ask(madeUpName)) instanceof UnclearAnswer);

  if (!isUsualAnswer) await pause(PAUSE_SECONDS, signal);
  const second = await ask(name);
  if (!(second instanceof UnclearAnswer)) return second;
  if (!isUsualAnswer) throw second;
  // A site's page is its way to say 404, but a bucket refuses a file that it has in the same way as one that it lacks.
  return first instanceof WebPage && second instanceof WebPage ? undefined : 'unclear';
}
