import {
  aBoolean,
  anArray,
  anIntegerFrom,
  aString,
  checkField,
  checkFields,
  checkItems,
} from '../check-fields.ts';
import { checkTokenisable } from './request-size.ts';

export interface TokenizeOptions {
  /** Starts with the BOS token, if the tokenizer does so by itself. Default false. */
  addSpecial?: boolean;
  /** Reads a control token's spelling as that token. Default true. */
  parseSpecial?: boolean;
}

export function parseTokenizeCall(text: string, options: unknown): TokenizeOptions {
  checkField('text', text, aString);
  checkTokenisable('"text"', [text]);
  return checkFields<TokenizeOptions>('options', options, { addSpecial: aBoolean, parseSpecial: aBoolean });
}

export function parseTokenIds(tokens: readonly number[]): number[] {
  checkField('tokens', tokens, anArray);
  return checkItems('tokens', tokens, anIntegerFrom(0));
}
