import * as v from 'valibot';
import { aBoolean, aString, anInteger } from '../../request/validate.ts';
import { checkTokenisable } from '../../request/parse/request-size.ts';
import type { RouteRequest } from '../route.ts';

const aPart = v.union([aString, anInteger(0)], 'a string or a token id');
const textOrParts = v.lazy((given) =>
  typeof given === 'string' ? aString : v.array(aPart, 'a string, or an array of token ids and strings'),
);

export async function tokenize({ body, engine }: RouteRequest): Promise<object> {
  body.skip('model');
  const parts = [body.require('content', textOrParts)].flat();
  checkTokenisable('content', parts);
  const addSpecial = body.get('add_special', aBoolean) ?? false;
  const parseSpecial = body.get('parse_special', aBoolean) ?? true;
  const encoded = parts.map((part, index) =>
    typeof part === 'number'
      ? part
      : engine.tokenize(part, { addSpecial: addSpecial && index === 0, parseSpecial }),
  );
  const tokens = (await Promise.all(encoded)).flat();
  if (!body.get('with_pieces', aBoolean)) return { tokens };
  body.standsFor(['tokens'], 'content');
  const { pieces } = await engine.detokenize(tokens);
  return { tokens: tokens.map((id, index) => ({ id, piece: textOrBytes(pieces[index]) })) };
}

export async function detokenize({ body, engine }: RouteRequest): Promise<object> {
  body.skip('model');
  return { content: (await engine.detokenize(body.require<number[]>('tokens'))).text };
}

/** llama.cpp gives a token that is part of a character as its bytes. */
function textOrBytes(bytes: number[]): string | number[] {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(bytes));
  } catch {
    return bytes;
  }
}
