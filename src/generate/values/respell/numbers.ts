/** With a currency sign, thousands separators, or a full stop that ends a sentence. */
const NUMBER =
  /^([+\u2212-]?)\s?\p{Sc}?\s?([+\u2212-]?)([1-9]\d{0,2}([,_'’\s])\d{3}(?:\4\d{3})*|\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?\s?\p{Sc}?\.?$/u;
/** As much of Europe writes it. One separator with three digits after it is read as above. */
const EUROPEAN = /^(\D*)(\d{1,3}(?:[.\s]\d{3})+|\d+)(?:,(\d+))?(\D*)$/;
/** Its full stop could be either kind of separator. Before a euro sign it marks the thousands. */
const DOTTED = /^\D*[1-9]\d{0,2}\.\d{3}(\D*)$/;
const NUMERALS = [/\.?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?/g, /\d{1,3}(?:[._'’\s]\d{3})+(?:[.,]\d+)?/g];
const WITH_UNIT = /^(\S*\d) ?([\p{Ll}%°]\D{0,24})$/u;
const MAGNITUDE = /^(?:[kmb]|bn)\b|illi(?:on|ard)|thousand|hundred|dozen|half|quarter|lakh|crore/i;
const LARGEST_SHIFT = 400;

function readNumber(text: string): RegExpExecArray | null {
  const afterDotted = DOTTED.exec(text)?.[1];
  const asSign = (code: string): string => (Intl.supportedValuesOf('currency').includes(code) ? '¤' : code);
  const signed = text.replace(/^[A-Z]{3}|[A-Z]{3}$/, asSign);
  const european = signed.replace(
    EUROPEAN,
    (_, before, whole: string, fraction = '', after) =>
      `${before}${whole.replace(/\D/g, '')}${fraction && '.'}${fraction}${after}`,
  );
  if (afterDotted !== undefined) return NUMBER.exec(afterDotted.includes('€') ? european : text);
  return NUMBER.exec(signed) ?? NUMBER.exec(european);
}

/** JSON's spellings of the number in `text`, none of which rounds it. Empty if it is no number. */
export function numberSpellings(text: string): string[] {
  const match = readNumber(text);
  if (!match) return [];
  const [, signBefore, signAfter, grouped, , fraction = '', exponent] = match;
  const whole = grouped.replace(/\D/g, '');
  if (whole + fraction === '' || (signBefore && signAfter)) return [];
  const sign = /[\u2212-]/.test(signBefore + signAfter) ? '-' : '';
  const digits = (whole + fraction).replace(/^0+/, '');
  const significant = digits.replace(/0+$/, '');
  if (significant === '') return ['0'];

  /** How many of the digits come before the point. */
  const point = digits.length - fraction.length + Number(exponent ?? 0);
  const scientific = `${significant[0]}${significant.length > 1 ? '.' : ''}${significant.slice(1)}e${point - 1}`;
  // YAML 1.1 knows an exponent only with a point before it and a sign in it.
  const exponents = [scientific, scientific.replace(/^(\d)e/, '$1.0e').replace(/e(\d)/, 'e+$1')];
  if (Math.abs(point) > LARGEST_SHIFT) return exponents.map((spelling) => sign + spelling);
  const plain =
    point <= 0
      ? `0.${'0'.repeat(-point)}${significant}`
      : point >= significant.length
        ? significant.padEnd(point, '0')
        : `${significant.slice(0, point)}.${significant.slice(point)}`;
  return (exponent === undefined ? [plain, ...exponents] : [...exponents, plain]).map(
    (spelling) => sign + spelling,
  );
}

/** The number in a text such as "86 kg". Undefined if the words after it might change its size. */
export function withoutUnit(text: string): string | undefined {
  const [, number, unit] = WITH_UNIT.exec(text) ?? [];
  return number && !MAGNITUDE.test(unit) && readNumber(number) ? number : undefined;
}

/**
 * The spellings of a number for a string, in which zeros count: 02134 is another postcode than 2134, and 3.10 another
 * version than 3.1.
 */
export function numeralSpellings(text: string): string[] {
  const match = readNumber(text);
  if (!match || /^0\d/.test(match[3])) return [];
  const [, , , , , fraction = '', exponent] = match;
  const spellings = numberSpellings(text);
  if (exponent !== undefined || spellings.length === 0) return spellings;
  const [whole] = spellings[0].split('.');
  return [...(fraction ? [`${whole}.${fraction}`] : []), ...(/[1-9]/.test(fraction) ? [] : [whole])];
}

/** Whether `input` holds the number that is spelt `text`, with either sign and however it is written there. */
export function holdsNumber(input: string, text: string): boolean {
  const size = (spelling: string): number => Math.abs(Number(numberSpellings(spelling)[0]));
  const wanted = size(text);
  return NUMERALS.flatMap((pattern) => input.match(pattern) ?? [])
    .flatMap((numeral) => [
      numeral,
      ...numeral.split(','),
      ...(DOTTED.test(numeral) ? [numeral.replace('.', '')] : []),
    ])
    .some((numeral) => size(numeral) === wanted);
}
