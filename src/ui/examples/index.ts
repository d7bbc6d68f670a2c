import { arithmetic } from './arithmetic.ts';
import { chess } from './chess.ts';
import { classification } from './classification.ts';
import { date } from './date.ts';
import type { Example } from './example.ts';
import { extraction } from './extraction.ts';
import { numberPair } from './number-pair.ts';
import { person } from './person.ts';
import { shopping } from './shopping.ts';
import { quotes } from './quotes.ts';
import { sql } from './sql.ts';
import { think } from './think.ts';
import { weather } from './weather.ts';
import { yaml } from './yaml.ts';

/** In the menu's order, each kind together. */
export const examples: Example[] = [
  person,
  numberPair,
  classification,
  sql,
  chess,
  arithmetic,
  think,
  extraction,
  quotes,
  yaml,
  date,
  shopping,
  weather,
];
