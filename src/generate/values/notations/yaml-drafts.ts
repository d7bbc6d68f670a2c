import type { Place } from '../place.ts';
import { readString, unescape } from './loose-strings.ts';
import type { DraftState, Intention, ScalarReading, ValueReading } from './notation.ts';

/** Blank lines, comments, and at the very start a fence or a document marker. */
const SKIPPED = /^(?:[ \t]*(?:#.*)?\r?\n)*/;
const PREAMBLE = /^\s*(?:(?:```.*|---\s*)\n)*/;
const KEY = /^(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"'][^\n]*?)) *:\s/;

export function readYamlValue(draft: string, state: DraftState, lead: Place): ValueReading | undefined {
  const { container } = lead;
  const isOpen = state === 'open';
  const lineFrom = ((container ? SKIPPED : PREAMBLE).exec(draft) as RegExpExecArray)[0].length;
  const from = lineFrom + (/^[ \t]*/.exec(draft.slice(lineFrom)) as RegExpExecArray)[0].length;
  const rest = draft.slice(from);
  const [line] = /^.*/.exec(rest) as RegExpExecArray;
  const isLineOver = !isOpen || line.length < rest.length;
  if (isOpen && /^(?:-{0,3}|`.*)$/.test(rest)) return undefined;

  const isOnNextLine = container !== undefined && lineFrom > 0;
  const isBullet = /^-\s/.test(rest);
  if (isOnNextLine && from - lineFrom < container.indent + Number(!isBullet || container.kind === 'array'))
    return { kind: 'scalar', text: '', isQuoted: false, length: 0 };
  if (isBullet || rest.startsWith('[')) return { kind: 'array', length: 0 };
  const mayBeKey = isOnNextLine || container?.kind !== 'object';
  if (rest.startsWith('{') || (mayBeKey && KEY.test(rest))) return { kind: 'object', length: 0 };

  if (/^[|>][+-]?\s*$/.test(line) && isLineOver)
    return readBlock(draft, from + line.length, line, state, lead);
  if (rest.startsWith('"') && (isLineOver || !mayBeKey)) return readString(draft, from, state, lead, '');
  if (!isLineOver) return undefined;
  const length = state === 'cut' && line === rest ? undefined : from + line.length;
  const singleQuoted = /^'(.*)'\s*$/.exec(line)?.[1].replaceAll("''", "'");
  const text = singleQuoted ?? (length === undefined ? line : line.replace(/\s+#\s.*/, '').trim());
  return { kind: 'scalar', text, isQuoted: singleQuoted !== undefined, length };
}

/** The lines after `|` or `>`. */
function readBlock(
  draft: string,
  from: number,
  header: string,
  state: DraftState,
  lead: Place,
): ScalarReading | undefined {
  const deeper = (lead.container?.indent ?? -1) + 1;
  const [block] = new RegExp(`^(?:\\n(?: {${deeper}}.*|[ \\t]*(?=\\n)))*`).exec(
    draft.slice(from),
  ) as RegExpExecArray;
  const isOver = state === 'ended' || draft.slice(from + block.length).trim() !== '';
  if (!isOver && state === 'open') return undefined;
  const indent = /\n( *)\S/.exec(block)?.[1].length ?? 0;
  const lines = block
    .split('\n')
    .slice(1)
    .map((line) => line.slice(indent))
    .join('\n');
  const text = header.startsWith('>') ? lines.replace(/\n(\n*)/g, (_, blank: string) => blank || ' ') : lines;
  return {
    kind: 'scalar',
    text: isOver ? text.trimEnd() : text,
    isQuoted: true,
    length: isOver ? from + block.length : undefined,
  };
}

export function readYamlNext(draft: string, state: DraftState, place: Place): Intention | undefined {
  const isFirst = place.part === 'lead';
  const lineFrom = ((isFirst && !place.container ? PREAMBLE : SKIPPED).exec(draft) as RegExpExecArray)[0]
    .length;
  const indent = (/^[ \t]*/.exec(draft.slice(lineFrom)) as RegExpExecArray)[0].length;
  const rest = draft.slice(lineFrom + indent);
  const close: Intention = { kind: 'close', length: lineFrom + indent };
  if (isFirst && /^(?:\[\s*\]|\{\s*\})/.test(rest)) return close;
  // The items of a list in brackets are asked for again, each on a line of its own.
  if (isFirst && /^\[\s*\S/.test(rest)) return { kind: 'item', length: undefined };
  if (/^-\s/.test(rest)) return { kind: 'item', length: lineFrom + indent + 1, indent };
  const key = KEY.exec(isFirst ? rest.replace(/^\{\s*/, '') : rest);
  if (key) return { kind: 'key', key: key[1] === undefined ? (key[2] ?? key[3]) : unescape(key[1]), indent };
  const isLineOver = state !== 'open' || /\S.*\n/.test(rest.replace(/^[{[]/, ''));
  if (!isLineOver && (isFirst || !rest.startsWith('```'))) return undefined;
  return isFirst || state === 'cut' ? { kind: 'unknown' } : close;
}
