/** Exactly `units / 10 ** scale`, with the least scale that is not negative. */
export interface Decimal {
  readonly units: bigint;
  readonly scale: number;
}

export const ZERO: Decimal = { units: 0n, scale: 0 };
export const ONE: Decimal = { units: 1n, scale: 0 };

export function decimal(units: bigint, scale: number): Decimal {
  if (scale < 0) return { units: units * 10n ** BigInt(-scale), scale: 0 };
  for (; scale > 0 && units % 10n === 0n; scale--) units /= 10n;
  return { units, scale };
}

/** From a finite number, or its JSON text. */
export function parseDecimal(number: number | string): Decimal {
  const [mantissa, exponent = '0'] = `${number}`.split(/e/i);
  const [whole, fraction = ''] = mantissa.split('.');
  return decimal(BigInt(whole + fraction), fraction.length - Number(exponent));
}

export function toNumber({ units, scale }: Decimal): number {
  return Number(`${units}e-${scale}`);
}

function align(a: Decimal, b: Decimal): [a: bigint, b: bigint, scale: number] {
  if (a.scale === b.scale) return [a.units, b.units, a.scale];
  const scale = Math.max(a.scale, b.scale);
  return [a.units * 10n ** BigInt(scale - a.scale), b.units * 10n ** BigInt(scale - b.scale), scale];
}

export function compare(a: Decimal, b: Decimal): number {
  const [x, y] = align(a, b);
  return x < y ? -1 : Number(x > y);
}

export function negate({ units, scale }: Decimal): Decimal {
  return { units: -units, scale };
}

/** `value` times ten to the power of `places`. */
export function shifted({ units, scale }: Decimal, places: number): Decimal {
  return decimal(units, scale - places);
}

/** The power of ten of the first digit that is not zero. */
export function orderOf({ units, scale }: Decimal): number {
  return `${units < 0n ? -units : units}`.length - 1 - scale;
}

export function isMultiple(value: Decimal, step: Decimal): boolean {
  const [x, y] = align(value, step);
  return x % y === 0n;
}

export function leastCommonMultiple(a: Decimal, b: Decimal): Decimal {
  const [x, y, scale] = align(a, b);
  let [divisor, rest] = [x, y];
  while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
  return decimal((x / divisor) * y, scale);
}

/** The least multiple of `step` from `value` up, or strictly above it. */
export function nextMultiple(value: Decimal, step: Decimal, strictly: boolean): Decimal {
  const [x, y, scale] = align(value, step);
  const past = ((x % y) + y) % y;
  return decimal(past === 0n && !strictly ? x : x - past + y, scale);
}

/** The least double above `value`. */
export function nextDouble(value: Decimal): Decimal {
  const double = Float64Array.of(toNumber(value));
  new BigInt64Array(double.buffer)[0] += double[0] < 0 ? -1n : 1n;
  return Number.isFinite(double[0]) ? parseDecimal(double[0]) : nextMultiple(value, ONE, true);
}

/** The digits of the magnitude, before and after the point. */
export function digitsOf({ units, scale }: Decimal): [whole: string, fraction: string] {
  const digits = `${units < 0n ? -units : units}`.padStart(scale + 1, '0');
  return [digits.slice(0, digits.length - scale), digits.slice(digits.length - scale)];
}
