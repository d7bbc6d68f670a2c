import { formatBytes } from '../../hub/format-bytes.ts';
import type { LoadProgress } from '../../hub/load-options.ts';
import type { Terminal } from './terminal.ts';

const BAR_CELLS = 20;
export const CLEAR_LINE = '\r\x1b[K';
const PHASES = { download: 'Downloading', prepare: 'Preparing the model', check: 'Checking the model' };

/** Shows the progress of `work`: on a terminal as one line that is redrawn, in a log as a line for each tenth. */
export async function withProgress<T>(
  { stderr }: Terminal,
  work: (onProgress: (progress: LoadProgress) => void) => Promise<T>,
): Promise<T> {
  let shownTenth: number | undefined;

  function show({ phase, loadedBytes, totalBytes }: LoadProgress): void {
    const share = totalBytes > 0 ? loadedBytes / totalBytes : 0;
    const bar = '#'.repeat(Math.floor(share * BAR_CELLS)).padEnd(BAR_CELLS, '-');
    const amount = `[${bar}] ${Math.floor(100 * share)}% of ${formatBytes(totalBytes)}`;
    const line = phase === 'download' ? `${PHASES[phase]} ${amount}` : `${PHASES[phase]}…`;
    if (stderr.isTTY) stderr.write(CLEAR_LINE + line.slice(0, (stderr.columns || Infinity) - 1));
    else if (phase === 'download' && Math.floor(10 * share) !== shownTenth) {
      shownTenth = Math.floor(10 * share);
      stderr.write(`${line}\n`);
    }
  }

  try {
    return await work(show);
  } finally {
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
