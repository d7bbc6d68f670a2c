import { expect, test } from 'vitest';
import { hoistVars } from './hoist-vars.ts';

const evaluate = (code: string) => new Function(`'use strict'; return ${code}`)();

test.each([
  ['var a = 1, b; return [a, b];', [1, undefined]],
  ['const early = a; if (true) var a = 2; return [early, a];', [undefined, 2]],
  ['const seen = []; for (var i = 0; i < 2; i++) seen.push(() => i); return seen.map((f) => f());', [2, 2]],
  ['for (var [k, { v }] of [[1, { v: 2 }]]); for (var key in { z: 0 }); return [k, v, key];', [1, 2, 'z']],
  ['var { a = 1, ...rest } = { b: 2 }, [, c] = [0, 3]; return [a, rest, c];', [1, { b: 2 }, 3]],
  ['var a = 1, f = () => { var a = 2; return a; }; return [f(), a];', [2, 1]],
  ['var given; var f = 1; function f() {} return [given, f];', [7, 1]],
])('{%s} keeps its meaning with no var', (body, value) => {
  const code = `(function (given) {${body}})(7)`;
  const hoisted = hoistVars(code);
  expect(hoisted).not.toContain('var');
  expect([evaluate(code), evaluate(hoisted)]).toEqual([value, value]);
});
