import { Matcher, type Grammar, type Trigger } from '../../../index.ts';
import { byteLevelVocabulary } from '../../../testing/vocabularies.ts';

const bytesOnly = byteLevelVocabulary(Array.from({ length: 256 }, (_, byte) => [byte]));

/** Where the grammar starts in `text`, by llama.cpp's rules and with the engine's own RegExp. */
function startIn(text: string, { type, value, atStart }: Trigger): number | undefined {
  if (type === 'token') return undefined;
  const body = type === 'word' ? value.replace(/\W/g, '\\$&') : value;
  const source = `${atStart || type === 'pattern_full' ? '^' : ''}(?:${body})${type === 'pattern_full' ? '$' : ''}`;
  const match = new RegExp(source, 'd').exec(text);
  if (!match?.indices) return undefined;
  return (match.indices.slice(1).find((span) => span && span[1] > span[0]) ?? match.indices[0])?.[0];
}

/** Searches the whole output again after every token. The pieces are ASCII, and the grammar names no token. */
export function judge(grammar: Grammar, triggers: Trigger[], pieces: string[], tokens: number[]) {
  const textOf = (count: number) =>
    tokens
      .slice(0, count)
      .map((id) => pieces[id])
      .join('');
  for (const [index, token] of tokens.entries()) {
    const isTrigger = triggers.some(
      ({ type, value, atStart }) => type === 'token' && value === token && (!atStart || index === 0),
    );
    const start = isTrigger
      ? textOf(index).length
      : triggers.map((trigger) => startIn(textOf(index + 1), trigger)).find((at) => at !== undefined);
    if (start === undefined) continue;
    const matcher = new Matcher(grammar, bytesOnly.vocabulary);
    const isAllowed = [...textOf(tokens.length).slice(start)].every((char) =>
      matcher.accept(char.charCodeAt(0)),
    );
    return { hasFired: true, isAllowed, isComplete: matcher.isComplete };
  }
  return { hasFired: false, isAllowed: true, isComplete: true };
}
