const UNITS = { Y: 'y|yrs?|years?', M: 'months?', W: 'w|weeks?', D: 'd|days?' };
const TIME_UNITS = { H: 'h|hrs?|hours?', M: 'm|mins?|minutes?', S: 's|secs?|seconds?' };

const PARTS = [UNITS, TIME_UNITS].flatMap((units) => Object.values(units));
const DURATION = new RegExp(
  `^${PARTS.map((unit) => `(?:(\\d+) ?(?:${unit})(?![a-z]),? ?(?:and )?)?`).join('')}$`,
  'i',
);

/** ISO 8601's form of a duration in words, such as "1 hour and 45 seconds". */
export function isoDuration(text: string): string | undefined {
  const counts = DURATION.exec(text)?.slice(1);
  if (!counts?.some(Boolean)) return undefined;
  const spell = (units: object): string =>
    Object.keys(units)
      .map((letter) => (counts.shift() ?? '').replace(/.+/, `$&${letter}`))
      .join('');
  const [date, time] = [spell(UNITS), spell(TIME_UNITS)];
  return `P${date}${time && `T${time}`}`;
}
