import { invalidRequest } from '../../../request/wording.ts';

const PIECE_BYTES = 65_536;
/** Without a limit, a quote that is never closed would draw the rest of the file into memory. */
export const MAX_ROW_LENGTH = 4_000_000;

/** As much of a `Blob` as reading needs. */
export interface Bytes {
  readonly size: number;
  slice(start: number, end: number): { arrayBuffer(): Promise<ArrayBuffer> };
}

export function faultAt(line: number, message: string): Error {
  return invalidRequest(`Line ${line}: ${message}`);
}

export function countLineBreaks(text: string): number {
  return text.split('\n').length - 1;
}

/** A file's text, piece by piece, with no byte-order mark and with `\n` for every line break. */
export async function* piecesOf(file: Bytes): AsyncGenerator<string> {
  const [first, second] = new Uint8Array(await file.slice(0, 2).arrayBuffer());
  const marks: Record<string, string> = { '255,254': 'utf-16le', '254,255': 'utf-16be' };
  const decoder = new TextDecoder(marks[`${first},${second}`] ?? 'utf-8', { fatal: true });
  let heldBack = '';
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    const bytes = await file.slice(start, start + PIECE_BYTES).arrayBuffer();
    const hasMore = start + PIECE_BYTES < file.size;
    const text = heldBack + decode(decoder, bytes, hasMore);
    // The other half of a CRLF may be in the next piece.
    heldBack = hasMore && text.endsWith('\r') ? '\r' : '';
    yield text.slice(0, text.length - heldBack.length).replace(/\r\n?/g, '\n');
  }
}

function decode(decoder: TextDecoder, bytes: ArrayBuffer, stream: boolean): string {
  const advice = 'In a spreadsheet, save it as "CSV UTF-8".';
  let text: string;
  try {
    text = decoder.decode(bytes, { stream });
  } catch {
    throw invalidRequest(`This is not UTF-8 text. ${advice}`);
  }
  if (text.includes('\0'))
    throw invalidRequest(`This file holds a NUL character, so it is not plain text. ${advice}`);
  return text;
}
