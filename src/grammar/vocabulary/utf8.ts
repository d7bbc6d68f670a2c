/**
 * A UTF-8 validator's state. 0 lies between characters; otherwise the low two bits count the bytes
 * due, and the next two bytes up hold the least and greatest value of the next one.
 */
export const BETWEEN_CHARACTERS = 0;
export const INVALID = -1;

function expecting(count: number, least = 0x80, greatest = 0xbf): number {
  return count === 0 ? BETWEEN_CHARACTERS : count | (least << 8) | (greatest << 16);
}

export function afterContinuation(state: number): number {
  return expecting((state & 3) - 1);
}

export function utf8AfterByte(state: number, byte: number): number {
  if (state !== BETWEEN_CHARACTERS) {
    return byte >= ((state >> 8) & 0xff) && byte <= state >> 16 ? afterContinuation(state) : INVALID;
  }
  if (byte < 0x80) return BETWEEN_CHARACTERS;
  if (byte < 0xc2 || byte > 0xf4) return INVALID;
  if (byte < 0xe0) return expecting(1);
  if (byte < 0xf0) return expecting(2, byte === 0xe0 ? 0xa0 : 0x80, byte === 0xed ? 0x9f : 0xbf);
  return expecting(3, byte === 0xf0 ? 0x90 : 0x80, byte === 0xf4 ? 0x8f : 0xbf);
}

export function utf8After(state: number, bytes: Uint8Array): number {
  for (let i = 0; i < bytes.length && state !== INVALID; i++) state = utf8AfterByte(state, bytes[i]);
  return state;
}

export function isContinuation(byte: number): boolean {
  return (byte & 0xc0) === 0x80;
}

/** A leading U+FEFF is part of a token or an output like any other character, so this decoder keeps it. */
export function verbatimDecoder(): TextDecoder {
  return new TextDecoder('utf-8', { ignoreBOM: true });
}
