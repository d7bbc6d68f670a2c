import type { Place } from '../place.ts';
import { readString, unescape } from './loose-strings.ts';
import type { DraftState, Intention, ScalarReading, Unfolding, ValueReading } from './notation.ts';

/** Blank lines, comments, and at the very start a fence or a document marker. */
const SKIPPED = /^(?:[ \t]*(?:#.*)?\r?\n)*/;
const PREAMBLE = /^\s*(?:(?:```.*|---\s*)\n)*/;
const KEY = /^(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s"'][^\n]*?)) *:\s/;
const FLOW_ITEM = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\n]|'')*'|[^\s"',[\]{}][^\n,[\]{}]*/g;
/** As in `"Go" she said`, where the quotes are part of the text. */
const OPENS_WITH_A_QUOTATION = /^"(?:[^"\\]|\\.)*",? +[^\s#"][^"]*$/;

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
  const isQuoted = rest.startsWith('"') && !(isLineOver && OPENS_WITH_A_QUOTATION.test(line));
  if (isQuoted && (isLineOver || !mayBeKey)) return readString(draft, from, state, lead, '');
  if (!isLineOver) return undefined;
  return readFolded(draft, from, state, lead);
}

/** A scalar without double quotes. It goes on over the lines that are indented deeper, and are no members. */
function readFolded(
  draft: string,
  from: number,
  state: DraftState,
  { container }: Place,
): ScalarReading | undefined {
  const deeper = container ? `\\n {${container.indent + 1},}` : '(?!)';
  const rest = draft.slice(from);
  const [lines] = new RegExp(`^.*(?:${deeper}(?![-#\\s]|.*:(?:\\s|$)).+)*`).exec(rest) as RegExpExecArray;
  const mayGoOn = lines === rest || (container && /^\n *$/.test(rest.slice(lines.length)));
  if (state === 'open' && mayGoOn) return undefined;
  const length = state === 'cut' && lines === rest ? undefined : from + lines.length;
  const line = lines.replace(/ *\n +/g, ' ');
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

/** Puts each scalar of a list in brackets on a line of its own, with its bullet at `indent`. */
export function unfoldFlowList(
  draft: string,
  state: DraftState,
  indent: number,
): Unfolding | null | undefined {
  const start = /^\s*\[/.exec(draft)?.[0].length;
  if (start === undefined) return null;
  const marks = draft.slice(start).replace(FLOW_ITEM, (item) => ' '.repeat(item.length));
  const end = marks.search(/[^\s,]/);
  if (marks[end] !== ']') return state === 'open' && !/[[{]/.test(marks.charAt(end)) ? undefined : null;
  const items = draft.slice(start, start + end).match(FLOW_ITEM);
  const text = items?.map((item) => `\n${' '.repeat(indent)}- ${item.trimEnd()}`).join('');
  return text ? { length: start + end + 1, text } : null;
}

export function readYamlNext(draft: string, state: DraftState, place: Place): Intention | undefined {
  const isFirst = place.part === 'lead';
  const lineFrom = ((isFirst && !place.container ? PREAMBLE : SKIPPED).exec(draft) as RegExpExecArray)[0]
    .length;
  const indent = (/^[ \t]*/.exec(draft.slice(lineFrom)) as RegExpExecArray)[0].length;
  const rest = draft.slice(lineFrom + indent);
  const close: Intention = { kind: 'close' };
  if (isFirst && /^(?:\[\s*\]|\{\s*\})/.test(rest)) return close;
  // A list in brackets that could not be unfolded is asked for again.
  if (isFirst && /^\[\s*\S/.test(rest)) return { kind: 'item', length: undefined };
  if (/^-\s/.test(rest)) return { kind: 'item', length: lineFrom + indent + 1, indent };
  const key = KEY.exec(isFirst ? rest.replace(/^\{\s*/, '') : rest);
  if (key) return { kind: 'key', key: key[1] === undefined ? (key[2] ?? key[3]) : unescape(key[1]), indent };
  const isLineOver = state !== 'open' || /\S.*\n/.test(rest.replace(/^[{[]/, ''));
  if (!isLineOver && (isFirst || !rest.startsWith('```'))) return undefined;
  return isFirst || state === 'cut' ? { kind: 'unknown' } : close;
}
