import { aNumber, aString, type FieldRule } from '../../request/check-fields.ts';

export const anyNumber = aNumber('a number');
export const anInteger = aNumber('an integer', Number.isInteger);
export const someStrings: FieldRule = {
  expected: 'an array of strings',
  test: (value) => Array.isArray(value) && value.every(aString.test),
};

export function either(...rules: FieldRule[]): FieldRule {
  return {
    expected: rules.map(({ expected }) => expected).join(' or '),
    test: (value) => rules.some(({ test }) => test(value)),
  };
}
