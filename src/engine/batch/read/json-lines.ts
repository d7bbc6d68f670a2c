import { parseExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { messageOf } from '../../../request/engine-error.ts';
import { isRecord } from '../../../request/is-record.ts';
import type { Row } from '../batch.ts';
import { faultAt, MAX_ROW_LENGTH } from './text.ts';

const ADVICE = 'In JSON Lines, each line is one whole object';

export async function* jsonLinesRows(pieces: AsyncIterable<string>): AsyncGenerator<Row> {
  let unread = '';
  let line = 1;
  for await (const piece of pieces) {
    const texts = piece.split('\n');
    texts[0] = unread + texts[0];
    unread = texts.pop() ?? '';
    for (const text of texts) {
      if (text.trim() !== '') yield rowOf(text, line);
      line++;
    }
    if (unread.length > MAX_ROW_LENGTH) {
      throw faultAt(line, `This row is over the limit of ${MAX_ROW_LENGTH.toLocaleString('en')} characters.`);
    }
  }
  if (unread.trim() !== '') yield rowOf(unread, line);
}

function rowOf(text: string, line: number): Row {
  let row: unknown;
  try {
    // Joined files have a byte-order mark in the middle, which `trim` drops.
    row = parseExactJson(text.trim());
  } catch (error) {
    throw faultAt(line, `${ADVICE}: ${messageOf(error)}.`);
  }
  if (!isRecord(row)) throw faultAt(line, `${ADVICE}, such as {"Text": "…"}.`);
  return row;
}
