/** One piece of a value's text, in a form that all its spellings share. Commas and colons are left out. */
export interface Lexeme {
  readonly kind: 'string' | 'key' | 'number' | 'word' | 'sign';
  /** A string or key has one character for each byte of its UTF-8. */
  readonly text: string;
  readonly column: number;
  readonly previous: Lexeme | undefined;
  /** This one and those before it. */
  readonly count: number;
  /** The canonical text up to here, once it has been asked for. */
  outlook: string | undefined;
}

interface OpenCollection {
  readonly isObject: boolean;
  /** Of a YAML block, which ends where a line is indented less. Otherwise -1. */
  readonly column: number;
  readonly members: string[];
  key: string;
}

/** Numbers are equal if they are read back as equal: as doubles, and exactly where doubles skip integers. */
export function canonicalNumber(spelling: string): string {
  const double = Number(spelling);
  if (!Number.isFinite(double) || Math.abs(double) <= Number.MAX_SAFE_INTEGER) return String(double);
  const [, sign, whole, fraction = '', exponent = '0'] = /^(-?)(\d*)\.?(\d*)(?:e(.*))?/i.exec(
    spelling,
  ) as string[];
  const digits = (whole + fraction).replace(/^0+/, '');
  const significant = digits.slice(0, digits.split('').findLastIndex((digit) => digit !== '0') + 1);
  const scale = Number(exponent) - fraction.length + digits.length - significant.length;
  return scale < 0 ? canonicalNumber(String(double)) : `${sign}${significant}e${scale}`;
}

function spell({ isObject, members, key }: OpenCollection): string {
  return isObject ? `{${members.toSorted().join()} ${key}}` : `[${members.join()}]`;
}

/**
 * A text that is the same for equal values, whatever the order of their keys. Unless `isWhole`, it is the same for
 * starts of values that are equal however they go on.
 */
export function canonicalText(last: Lexeme | undefined, isWhole: boolean): string {
  // Most values are one string, or a key and its colon.
  if (last && !last.previous && last.kind !== 'sign' && isWhole) return `${last.kind} ${last.text}`;
  const lexemes: Lexeme[] = [];
  for (let lexeme = last; lexeme; lexeme = lexeme.previous) lexemes.push(lexeme);
  const open: OpenCollection[] = [];
  const begin = (isObject: boolean, column: number): number =>
    open.push({ isObject, column, members: [], key: '' });
  const add = (text: string): void => {
    const collection = open[open.length - 1];
    collection.members.push(collection.key + text);
    collection.key = '';
  };
  const end = (): void => add(spell(open.pop() as OpenCollection));
  const enterBlock = (isObject: boolean, column: number): void => {
    while (open[open.length - 1].column > column) end();
    if (open[open.length - 1].column < column) begin(isObject, column);
  };

  begin(false, -1);
  for (const { kind, text, column, previous } of lexemes.reverse()) {
    const top = open[open.length - 1];
    if (kind === 'key') {
      const isAnnounced = previous?.kind === 'sign' && previous.text === '?';
      if (!isAnnounced && !(top.isObject && top.column < 0)) enterBlock(true, column);
      open[open.length - 1].key = `${text.length}"${text}`;
    } else if (kind !== 'sign') add(kind === 'string' ? `${text.length}"${text}` : text);
    else if (text === '-' || text === '?') enterBlock(text === '?', column);
    else if (text === '[' || text === '{') begin(text === '{', -1);
    else end();
  }
  if (!isWhole) return open.map(spell).join('<');
  while (open.length > 1) end();
  return spell(open[0]);
}
