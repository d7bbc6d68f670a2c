import type { Step } from '../../../request/step.ts';

type Piece = Pick<Step, 'text' | 'bytes' | 'special'>;

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };
/** Control and format characters would be invisible, or would reorder the text around them. */
const UNSEEN = /[\p{Cc}\p{Cf}]/gu;

function escaped(character: string): string {
  return ESCAPES[character] ?? `\\u{${character.codePointAt(0)?.toString(16).toUpperCase()}}`;
}

function hexOf(bytes: readonly number[]): string {
  return bytes.map((byte) => byte.toString(16).toUpperCase().padStart(2, '0')).join(' ');
}

/** A token among its neighbours. It is never empty, so that there is something to select. */
export function inFlow({ text, bytes, special }: Piece): string {
  if (special === 'end') return '‹end›';
  if (text === '') return `‹${hexOf(bytes ?? [])}›`;
  return text.replace(UNSEEN, (found) => (found === '\n' ? '↵\n' : found === '\t' ? found : escaped(found)));
}

/** On one line, with its spaces in sight. */
export function inQuotes(text: string): string {
  return `“${text.replace(UNSEEN, escaped)}”`;
}

/** A token alone. */
export function quoted(piece: Piece): string {
  const { text, bytes, special } = piece;
  if (special === 'end' || text === '') return inFlow(piece);
  const spelt = inQuotes(text);
  return bytes ? `${spelt} ‹${hexOf(bytes)}›` : spelt;
}

export function percentOf(probability: number): string {
  if (probability < 0.001) return '<0.1%';
  if (probability > 0.999) return '>99.9%';
  return `${(100 * probability).toFixed(1)}%`;
}
