const LANGUAGES = ['en', 'fr', 'de', 'es', 'it', 'pt', 'nl'];
const FILLERS = new Set('of the on at t st nd rd th de del le er am um den'.split(' '));
const TIME =
  /(\d{1,2})(?::(\d\d)(?::(\d\d(?:\.\d+)?))?(?:\s*([ap])\.?m\b\.?)?|\s*([ap])\.?m\b\.?)\s*(z|utc|gmt)?\s*(?:([+-]\d\d):?(\d\d)?)?/i;
/** Its second time is no offset from UTC. An offset follows seconds, or a time as ISO 8601 writes it. */
const RANGE_OF_TIMES = /(?<![\d:T])\d\d?:\d\d-\d\d/;

export interface Moment {
  /** As RFC 3339 writes it. Two if day and month could be either way round, and none for a time alone. */
  dates: string[];
  time?: string;
  zone?: string;
}

let names: { months: Map<string, number>; weekdays: Set<string> } | undefined;

function namesOf(): NonNullable<typeof names> {
  const spell = (options: Intl.DateTimeFormatOptions, dates: number[]): [string, number][] =>
    LANGUAGES.flatMap((language) => {
      const format = new Intl.DateTimeFormat(language, { ...options, timeZone: 'UTC' });
      return dates.map((date, index): [string, number] => [
        format.format(date).toLowerCase().replace('.', ''),
        index + 1,
      ]);
    });
  const months = Array.from({ length: 12 }, (_, month) => Date.UTC(2001, month));
  const days = Array.from({ length: 7 }, (_, day) => Date.UTC(2001, 0, day + 1));
  const forms = ['long', 'short'] as const;
  return {
    months: new Map(forms.flatMap((month) => spell({ month }, months))),
    weekdays: new Set(forms.flatMap((weekday) => spell({ weekday }, days)).map(([name]) => name)),
  };
}

const twoDigits = (value: number | string): string => String(value).padStart(2, '0');

/** Reads a date, a time of day or both, if the text says nothing else. */
export function readMoment(text: string): Moment | undefined {
  const time = TIME.exec(text);
  if (RANGE_OF_TIMES.test(text)) return undefined;
  const rest = time ? text.replace(TIME, ' ') : text;
  if (!time && !/\d{4}/.test(text)) return undefined;
  const dates = datesIn(rest.toLowerCase());
  if (!dates || (dates.length === 0 && /\d/.test(rest))) return undefined;
  if (!time) return { dates };
  const [, hours, minutes = '00', seconds = '00', half = time[5], , utc, offsetHours, offsetMinutes = '00'] =
    time;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hours;
  const zone = offsetHours ? `${offsetHours}:${offsetMinutes}` : utc && 'Z';
  return { dates, time: `${twoDigits(hour)}:${minutes}:${seconds}`, zone };
}

function datesIn(text: string): string[] | undefined {
  const { months, weekdays } = (names ??= namesOf());
  const numbers = text.match(/\d+/g) ?? [];
  const words = (text.match(/\p{L}+/gu) ?? []).filter((word) => !/^[年月日]$/.test(word));
  const month = words.findLast((word) => months.has(word));
  if (!words.every((word) => word === month || FILLERS.has(word) || weekdays.has(word))) return undefined;
  // The 2nd Monday of a month is not its 2nd day.
  const counted = /\d(?:st|nd|rd|th)\s+(\p{L}+)/u.exec(text)?.[1] ?? '';
  if (weekdays.has(counted) && counted !== month) return undefined;
  if (numbers.length === 0 && !month) return [];
  const year = numbers.find((digits) => digits.length === 4);
  const [first, second, ...others] = numbers.filter((digits) => digits !== year).map(Number);
  if (!year || !first || others.length > 0 || Boolean(month) === Boolean(second)) return undefined;
  const date = (inYear: number, day: number): string => `${year}-${twoDigits(inYear)}-${twoDigits(day)}`;
  if (month) return [date(months.get(month) as number, first)];
  if (numbers[0] === year) return [date(first, second)];
  // Full stops are only used with the day first.
  const orders = /\d\.\s?\d/.test(text)
    ? [[second, first]]
    : [
        [second, first],
        [first, second],
      ];
  return [...new Set(orders.filter(([inYear]) => inYear <= 12).map(([inYear, day]) => date(inYear, day)))];
}
