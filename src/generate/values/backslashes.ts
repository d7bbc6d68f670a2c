import type { Job } from '../job.ts';
import type { Cursor } from './cursor.ts';
import type { Ledger } from './ledger.ts';
import { scalarFrom } from './place.ts';
import { inputOf } from './wish.ts';

/** A run without white space, in which a lone backslash and a letter look like the escape of a control character. */
const RUN = /[^\s"]*(?<!\\)\\[bfnrt][^\s"]*/g;
const DRIVE = /\b[A-Za-z]:\\(?!\\)/;

/** Doubles the backslashes that a string's spelling has copied from `input`, as in `C:\temp` and `\frac`. */
export function withCopiedBackslashes(spelling: string, input: string): string {
  return spelling.replace(RUN, (run) =>
    holdsAsText(input, run.replaceAll('\\\\', '\\').replace(/\\$/, ''))
      ? run.replace(/\\\\|\\(?!$)/g, '\\\\')
      : run,
  );
}

/** The output with those doubled, if its last token has made one of them into an escape. */
export function outputWithBackslashes(job: Job, ledger: Ledger): Cursor | undefined {
  const { end } = ledger;
  const before = ledger.after(ledger.entries.length - 1);
  const place = before.place.closer ? before.place : end.place;
  if (place.part !== 'scalar' || place.closer !== '"') return undefined;
  if (!before.place.isEscaped && !end.text.includes('\\', before.text.length)) return undefined;
  const from = scalarFrom(place) + place.raw.search(/[^\s"]*$/);
  const own = end.text.slice(from);
  const mended = withCopiedBackslashes(own, inputOf(job));
  return mended === own ? undefined : ledger.cursorAt(from, end.text)?.after(mended);
}

/** Between double quotes, the input's own `\n` is taken for an escape too, unless it is in a path. */
function holdsAsText(input: string, text: string): boolean {
  for (let at = input.indexOf(text); at >= 0; at = input.indexOf(text, at + 1)) {
    const line = input.slice(input.lastIndexOf('\n', at) + 1, at + text.length);
    const isQuoted = line.split(/(?<!\\)"/).length % 2 === 0;
    const isAlone = /^\\.$/.test(text) && !/\p{L}/u.test(input.charAt(at + text.length));
    if (!isAlone && (!isQuoted || DRIVE.test(line))) return true;
  }
  return false;
}
