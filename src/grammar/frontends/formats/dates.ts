import { anyRule, rule } from './pattern.ts';

// RFC 3339, section 5.6 and appendix A.

const MULTIPLE_OF_FOUR = rule`0[48]|[2468][048]|[13579][26]`;
const LEAP_YEAR = rule`\d\d${MULTIPLE_OF_FOUR}|(00|${MULTIPLE_OF_FOUR})00`;
const MONTH_AND_DAY = anyRule([
  rule`(0[13578]|1[02])-(0[1-9]|[12]\d|3[01])`,
  rule`(0[469]|11)-(0[1-9]|[12]\d|30)`,
  rule`02-(0[1-9]|1\d|2[0-8])`,
]);
export const DATE = rule`\d{4}-${MONTH_AND_DAY}|${LEAP_YEAR}-02-29`;

const HOUR = rule`[01]\d|2[0-3]`;
const MINUTE = rule`[0-5]\d`;
/** Validators read the seconds as a double, which more nines would round up into the next minute. */
const LAST_FRACTION = rule`\.(9{0,13}[0-8]\d*|9{1,14})`;
const CLOCK = rule`${HOUR}:${MINUTE}:(([0-4]\d|5[0-8])(\.\d+)?|59${LAST_FRACTION}?)`;
const OFFSET = rule`[Zz]|[+-]${HOUR}:${MINUTE}`;
const ISO_OFFSET = rule`[Zz]|[+-]${HOUR}(:?${MINUTE})?`;

const MINUTES_A_DAY = 24 * 60;
/** Every offset would make each minute of the day a state of its own. */
const LEAP_OFFSET_STEP = 30;

function clockOf(minutes: number): string {
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** 23:59:60 UTC as it reads east (+) or west (-) of Greenwich. */
function shiftedLeapSecond(sign: '+' | '-'): string {
  const times: string[] = [];
  for (let offset = LEAP_OFFSET_STEP; offset < MINUTES_A_DAY; offset += LEAP_OFFSET_STEP) {
    const local = sign === '+' ? offset - 1 : MINUTES_A_DAY - 1 - offset;
    times.push(rule`${clockOf(local)}:60(\.\d{1,9})?[${sign}]${clockOf(offset)}`);
  }
  return anyRule(times);
}

const LEAP_CLOCK = rule`23:59:60(\.\d{1,9})?`;
const LEAP_SAME_DAY = rule`${LEAP_CLOCK}([Zz]|[+-]00:00)|${shiftedLeapSecond('-')}`;
const LEAP_NEXT_DAY = shiftedLeapSecond('+');
const LEAP_DATE_TIME = rule`\d{4}-((06-30|12-31)[Tt]${LEAP_SAME_DAY}|0[17]-01[Tt]${LEAP_NEXT_DAY})`;

export const TIME = rule`${CLOCK}${OFFSET}|${LEAP_SAME_DAY}|${LEAP_NEXT_DAY}`;
export const DATE_TIME = rule`${DATE}[Tt]${CLOCK}${OFFSET}|${LEAP_DATE_TIME}`;
export const ISO_TIME = rule`${CLOCK}${ISO_OFFSET}?|${LEAP_CLOCK}|${LEAP_SAME_DAY}|${LEAP_NEXT_DAY}`;
export const ISO_DATE_TIME = rule`${DATE}[Tt ]${CLOCK}${ISO_OFFSET}?|${LEAP_DATE_TIME}`;

// ISO 8601 lets any unit be left out, as pydantic does in `PT1H45S`. RFC 3339 wants those in between.
const TIME_SPAN = rule`T(\d+H(\d+M)?(\d+S)?|\d+M(\d+S)?|\d+S)`;
const DATE_SPAN = rule`\d+Y(\d+M)?(\d+D)?|\d+M(\d+D)?|\d+D`;
export const DURATION = rule`P(${DATE_SPAN}${TIME_SPAN}?|${TIME_SPAN}|\d+W)`;
