import { constraintOf } from '../../grammar/grammar.ts';
import { Vocabulary, type Grammar } from '../../grammar/index.ts';
import { cacheOf } from '../../grammar/vocabulary.ts';
import { locate, type Diagnostic } from '../../ir/diagnostic.ts';
import { calleesOf, nodesOf } from '../../ir/rule-graph.ts';
import { Position } from '../../matcher/position.ts';

/**
 * Where `text` leaves the grammar; undefined if it matches. With a vocabulary, a grammar that names tokens
 * matches if any way to spell the text in tokens does.
 */
export function findMismatch(
  grammar: Grammar,
  text: string,
  vocabulary?: Vocabulary,
): Diagnostic | undefined {
  const needsTokens = namesTokens(grammar);
  if (!(needsTokens && vocabulary) && grammar.accepts(text)) return undefined;
  if (needsTokens && !vocabulary)
    return mismatchAt(text, 0, 'the grammar names tokens, so add --vocab to be sure.');

  const bytes = Buffer.from(text);
  const { matches, reachedBytes } = follow(grammar, bytes, (needsTokens && vocabulary) || byteVocabulary());
  if (matches) return undefined;
  // As a stream, so that a character that was only begun is left out.
  const from = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(0, reachedBytes), {
    stream: true,
  }).length;
  const [character] = text.slice(from);
  return mismatchAt(
    text,
    from,
    character ? `${JSON.stringify(character)} cannot come here.` : 'it ends too soon.',
  );
}

function mismatchAt(text: string, from: number, message: string): Diagnostic {
  return locate([{ severity: 'error', code: 'text_mismatch', message, span: { from, to: from } }], text)[0];
}

function namesTokens(grammar: Grammar): boolean {
  const rules = new Set([constraintOf(grammar).root]);
  for (const { body } of rules) {
    for (const node of nodesOf(body)) if (node.kind === 'token') return true;
    for (const callee of calleesOf(body)) rules.add(callee);
  }
  return false;
}

function byteVocabulary(): Vocabulary {
  const pieces = Array.from({ length: 256 }, (_, byte) => Uint8Array.of(byte));
  return Vocabulary.fromPieces(pieces, { eog: [pieces.length] });
}

/** Tries every tokenisation at once: those that reach one state at one byte go on as one. */
function follow(
  grammar: Grammar,
  bytes: Buffer,
  vocabulary: Vocabulary,
): { matches: boolean; reachedBytes: number } {
  const cache = cacheOf(vocabulary);
  const tokensByFirstByte = Array.from({ length: 256 }, (): number[] => []);
  for (let id = 0; id < vocabulary.size; id++) {
    if (!vocabulary.isEnd(id)) tokensByFirstByte[cache.tokens.bytesOf(id)[0]]?.push(id);
  }

  const reached = [new Map([['start', Position.start(cache, constraintOf(grammar))]])];
  for (let at = 0; at < Math.min(bytes.length, reached.length); at++) {
    for (const id of reached[at] ? tokensByFirstByte[bytes[at]] : []) {
      const piece = cache.tokens.bytesOf(id);
      if (!piece.every((byte, index) => byte === bytes[at + index])) continue;
      for (const position of reached[at].values()) {
        const next = position.after(id);
        if (next)
          (reached[at + piece.length] ??= new Map()).set(`${next.locate().state}/${cache.epoch}`, next);
      }
    }
  }
  const atEnd = [...(reached[bytes.length]?.values() ?? [])];
  return { matches: atEnd.some((position) => position.ends), reachedBytes: reached.length - 1 };
}
