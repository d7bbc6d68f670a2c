import { fullFormats } from 'ajv-formats/dist/formats.js';
import fc from 'fast-check';
import { domainToASCII } from 'node:url';
import { describe, expect, it } from 'vitest';
import { RegularJudge } from '../../automata/regular-judge.ts';
import { ANY_TEXT } from '../../ir/build.ts';
import { walker } from '../regex/testing/walks.ts';
import { formatSuperset, stringFormat } from './index.ts';
import { EXAMPLES } from './testing/examples.ts';

function ajvAccepts(name, text) {
  const check = fullFormats[name].validate ?? fullFormats[name];
  return check instanceof RegExp ? check.test(text) : check(text);
}

function matcherOf(name) {
  const judge = new RegularJudge();
  return (text) => judge.matches(stringFormat(name), text);
}

const picks = fc.noBias(fc.array(fc.nat(), { maxLength: 60, size: 'max' }));
const edits = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom('', ...'01269afgTZ:.-+/%@#?[]{}()\\~= \né'));
const sentencesOf = (name) => fc.sample(picks, { seed: 7, numRuns: 300 }).flatMap(walker(stringFormat(name)));
const twoDigits = (count) => Array.from({ length: count }, (_, i) => String(i).padStart(2, '0'));

/** Where ajv-formats is no wider than the standard, and nothing is left out. */
const SAME_AS_AJV = ['date', 'duration', 'ipv4', 'ipv6', 'email', 'json-pointer', 'relative-json-pointer'];

it('knows every string format of ajv-formats, and no numeric or made-up one', () => {
  const unknown = Object.keys(fullFormats).filter((name) => stringFormat(name) === undefined);
  expect(unknown).toEqual(['int32', 'int64', 'float', 'double']);
  expect(['semver', 'constructor', ''].map(stringFormat)).toEqual([undefined, undefined, undefined]);
  expect(['password', 'binary'].map(stringFormat)).toEqual([ANY_TEXT, ANY_TEXT]);
  expect(stringFormat('uri')).toBe(stringFormat('uri'));
});

describe.each(Object.keys(EXAMPLES))('%s', (name) => {
  const { valid, invalid } = EXAMPLES[name];

  it('judges its examples', () => {
    expect([...valid, ...invalid].filter(matcherOf(name))).toEqual(valid);
  });

  it('has no sentence outside its superset', () => {
    const [judge, superset] = [new RegularJudge(), formatSuperset(name) ?? stringFormat(name)];
    expect(
      [...valid, ...sentencesOf(name).slice(0, 200)].filter((text) => !judge.matches(superset, text)),
    ).toEqual([]);
  });

  if (!(name in fullFormats)) return;

  it('leads only to strings that ajv accepts', () => {
    const sentences = sentencesOf(name);
    expect(new Set(sentences).size).toBeGreaterThan(100);
    expect(sentences.filter((text) => !ajvAccepts(name, text))).toEqual([]);
  });

  it('accepts no near miss that ajv rejects', () => {
    const originals = fc.oneof(
      fc.constantFrom(...valid),
      fc.constantFrom(...sentencesOf(name).slice(0, 500)),
    );
    const mutants = fc.tuple(originals, edits).map(([text, [place, removed, added]]) => {
      const chars = [...text];
      return chars.toSpliced(place % (chars.length + 1), removed, added).join('');
    });
    const accepts = matcherOf(name);
    const isWrong = (text) =>
      accepts(text) !== ajvAccepts(name, text) && (accepts(text) || SAME_AS_AJV.includes(name));
    expect(fc.sample(fc.noBias(mutants), { seed: 7, numRuns: 3000 }).filter(isWrong)).toEqual([]);
  });
});

it('follows the calendar in every year', () => {
  const days = twoDigits(14).flatMap((month) => twoDigits(33).map((day) => `2023-${month}-${day}`));
  const leapDays = twoDigits(100).flatMap((century) =>
    twoDigits(100).map((year) => `${century}${year}-02-29`),
  );
  const accepts = matcherOf('date');
  expect([...days, ...leapDays].filter((text) => accepts(text) !== ajvAccepts('date', text))).toEqual([]);
});

it('allows a leap second at 23:59:60 UTC in every half-hour zone, and at no other time', () => {
  const clocks = (minutes) => twoDigits(24).flatMap((hour) => minutes.map((minute) => `${hour}:${minute}`));
  const times = clocks(['29', '58', '59']).flatMap((clock) =>
    clocks(['00', '30']).flatMap((offset) => [`${clock}:60+${offset}`, `${clock}:60-${offset}`]),
  );
  const accepts = matcherOf('time');
  expect(times.filter((text) => accepts(text) !== ajvAccepts('time', text))).toEqual([]);
});

it('allows the same networks in a url as ajv', () => {
  const octets = Array.from({ length: 257 }, (_, i) => i);
  const networks = octets.flatMap((n) => [`${n}.1`, `169.${n}`, `172.${n}`, `192.${n}`]);
  const accepts = matcherOf('url');
  const urls = networks.map((network) => `http://${network}.0.1/`);
  expect(urls.filter((text) => accepts(text) !== ajvAccepts('url', text))).toEqual([]);
});

it('leads only to international names that encode as host names', () => {
  // The URL parser would read a name that ends in a number as an address.
  const names = sentencesOf('idn-hostname').filter((name) => !/(^|\.)(\d+|0x[\da-f]*)$/i.test(name));
  expect(names.filter((name) => !ajvAccepts('hostname', domainToASCII(name)))).toEqual([]);
});

it.each(['iri', 'iri-reference'])('leads only to an %s that can be percent-encoded', (name) => {
  const encoded = sentencesOf(name).map((text) => text.replace(/\P{ASCII}/gu, encodeURIComponent));
  expect(encoded.filter((text) => !ajvAccepts('uri-reference', text))).toEqual([]);
});
