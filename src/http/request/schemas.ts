import * as v from 'valibot';
import { anArray, aString, listOf } from '../../request/validate.ts';

export const someStrings = listOf(aString);

export const textOrArray = v.union([aString, anArray], 'a string or an array');

export const textOrStrings = v.lazy((given) =>
  typeof given === 'string' ? aString : v.array(aString, 'a string or an array of strings'),
);
