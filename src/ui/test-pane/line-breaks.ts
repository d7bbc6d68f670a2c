// A textarea turns CRLF and CR into LF. These keep a text's own line breaks while it is edited in one.

export function asShown(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Where an offset into `asShown(text)` lies in `text`. */
export function offsetIn(text: string, shownOffset: number): number {
  let offset = 0;
  for (let count = 0; count < shownOffset; count++) offset += text.startsWith('\r\n', offset) ? 2 : 1;
  return offset;
}

/** The reverse. Both halves of a CRLF lie at its one line break. */
export function shownOffsetOf(text: string, offset: number): number {
  return offset - (text.slice(0, offset + 1).match(/\r\n/g)?.length ?? 0);
}

/** `text` with the edit that left the textarea at `value`. The edit ends at `caret`. */
export function withEdit(text: string, value: string, caret: number): string {
  const shown = asShown(text);
  if (shown === text) return value;
  let [head, tail] = [0, 0];
  // Among like characters, only the caret tells which line break went.
  while (tail < Math.min(shown.length, value.length - caret) && shown.at(-1 - tail) === value.at(-1 - tail))
    tail++;
  const room = Math.min(shown.length, value.length) - tail;
  while (head < room && shown[head] === value[head]) head++;
  while (head + tail < Math.min(shown.length, value.length) && shown.at(-1 - tail) === value.at(-1 - tail))
    tail++;
  const lineBreak = /(?<!\r)\n/.test(text) ? '\n' : text.includes('\r\n') ? '\r\n' : '\r';
  const inserted = value.slice(head, value.length - tail).replaceAll('\n', lineBreak);
  return text.slice(0, offsetIn(text, head)) + inserted + text.slice(offsetIn(text, shown.length - tail));
}
