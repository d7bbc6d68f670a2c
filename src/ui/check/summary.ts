import { countOf } from '../count-of.ts';
import type { Checked } from './checks.ts';

const NOUNS = { error: 'error', warning: 'warning', info: 'note' };

/** Such as "1 error, 2 notes". */
export function problemCounts({ diagnostics }: Checked): string {
  const counts = Object.entries(NOUNS).flatMap(([severity, noun]) => {
    const { length } = diagnostics.filter((diagnostic) => diagnostic.severity === severity);
    return length > 0 ? [countOf(length, noun)] : [];
  });
  return counts.join(', ');
}

/** Such as "12 rules, checked in 3 ms". */
export function checkCost({ size, milliseconds }: Checked): string {
  if (milliseconds === undefined) return '';
  const time = `${Math.ceil(milliseconds).toLocaleString('en')} ms`;
  return size ? `${size}, checked in ${time}` : `Checked in ${time}`;
}
