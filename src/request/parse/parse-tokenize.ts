import * as v from 'valibot';
import { aBoolean, anInteger, aString, closedObject, listOf, validate, type SchemasOf } from '../validate.ts';
import { checkTokenisable } from './request-size.ts';

export interface TokenizeOptions {
  /** Starts with the BOS token, if the tokenizer does so by itself. Default false. */
  addSpecial?: boolean;
  /** Reads a control token's spelling as that token. Default true. */
  parseSpecial?: boolean;
}

const tokenizeOptions = closedObject({
  addSpecial: v.optional(aBoolean),
  parseSpecial: v.optional(aBoolean),
} satisfies SchemasOf<TokenizeOptions>);

export function parseTokenizeCall(text: unknown, options: unknown): TokenizeOptions {
  checkTokenisable('text', [validate(aString, text, { at: ['text'] })]);
  return validate(tokenizeOptions, options, { name: 'options' });
}

export function parseTokenIds(tokens: unknown): number[] {
  return validate(listOf(anInteger(0)), tokens, { at: ['tokens'] });
}
