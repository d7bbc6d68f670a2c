/** With a currency sign, thousands separators, or a full stop that ends a sentence. */
const NUMBER =
  /^([+\u2212-]?)\s?\p{Sc}?\s?([+\u2212-]?)(\d{1,3}(?:(?:[,_' ]\d{3})+)|\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?\s?\p{Sc}?\.?$/u;
/** As much of Europe writes it. One separator with three digits after it is read as above. */
const DECIMAL_COMMA = /^(.*?)(\d{1,3}(?:[. ]\d{3})+|\d+),(\d+)(\D*)$/;
const LARGEST_SHIFT = 400;

/** JSON's spellings of the number in `text`, none of which rounds it. Empty if it is no number. */
export function numberSpellings(text: string): string[] {
  const european = text.replace(
    DECIMAL_COMMA,
    (_, before, whole: string, fraction, after) => `${before}${whole.replace(/\D/g, '')}.${fraction}${after}`,
  );
  const match = NUMBER.exec(text) ?? NUMBER.exec(european);
  if (!match) return [];
  const [, signBefore, signAfter, grouped, fraction = '', exponent = '0'] = match;
  const whole = grouped.replace(/\D/g, '');
  if (whole + fraction === '' || (signBefore && signAfter)) return [];
  const sign = /[\u2212-]/.test(signBefore + signAfter) ? '-' : '';
  const digits = (whole + fraction).replace(/^0+/, '');
  const significant = digits.replace(/0+$/, '');
  if (significant === '') return ['0'];

  /** How many of the digits come before the point. */
  const point = digits.length - fraction.length + Number(exponent);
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
  return (match[5] === undefined ? [plain, ...exponents] : [...exponents, plain]).map(
    (spelling) => sign + spelling,
  );
}

/** Whether `input` holds the number that is spelt `text`, with either sign and however it is written there. */
export function holdsNumber(input: string, text: string): boolean {
  const size = (spelling: string): number => Math.abs(Number(numberSpellings(spelling)[0]));
  const numerals = input.match(/\.?\d+(?:[.,]\d+)*(?:[eE][+-]?\d+)?/g) ?? [];
  return numerals
    .flatMap((numeral) => [numeral, ...numeral.split(',')])
    .some((numeral) => size(numeral) === size(text));
}
