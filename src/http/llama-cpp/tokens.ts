import { aBoolean, anIntegerFrom, type FieldRule } from '../../request/check-fields.ts';
import { checkTokenisable } from '../../request/parse/request-size.ts';
import { textOrTokens } from '../request/prompt.ts';
import type { Call } from '../route.ts';

const someIds: FieldRule = {
  expected: 'an array of token ids',
  test: (value) => Array.isArray(value) && value.every(anIntegerFrom(0).test),
};

export async function tokenize({ body, engine }: Call): Promise<object> {
  body.skip('model');
  const parts = [body.require<string | (string | number)[]>('content', textOrTokens)].flat();
  checkTokenisable('"content"', parts);
  const addSpecial = body.get<boolean>('add_special', aBoolean) ?? false;
  const parseSpecial = body.get<boolean>('parse_special', aBoolean) ?? true;
  const encoded = parts.map((part, index) =>
    typeof part === 'number'
      ? part
      : engine.tokenize(part, { addSpecial: addSpecial && index === 0, parseSpecial }),
  );
  const tokens = (await Promise.all(encoded)).flat();
  if (!body.get('with_pieces', aBoolean)) return { tokens };
  const { pieces } = await engine.detokenize(tokens);
  return { tokens: tokens.map((id, index) => ({ id, piece: textOrBytes(pieces[index]) })) };
}

export async function detokenize({ body, engine }: Call): Promise<object> {
  body.skip('model');
  return { content: (await engine.detokenize(body.require('tokens', someIds))).text };
}

/** llama.cpp gives a token that is part of a character as its bytes. */
function textOrBytes(bytes: number[]): string | number[] {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(Uint8Array.from(bytes));
  } catch {
    return bytes;
  }
}
