import { readFileSync } from 'node:fs';
import { deflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect } from 'vitest';
import { fuzz, type FuzzOutcome } from '../../grammar/testing/fuzz.ts';
import { mutatedBytes, mutatedTexts, mutatedValues } from '../../grammar/testing/mutations.ts';
import { defaultSettings } from '../run/settings.ts';
import { UnreadableError, type WorkspaceDocument } from './document.ts';
import { fromFile, toFile } from './file.ts';
import { fromFragment, toFragment } from './link.ts';

const fixture = (name: string) => readFileSync(new URL(`testing/${name}-v1.txt`, import.meta.url), 'utf8');
const linkTo = (bytes: Buffer) => `#w=1.${bytes.toString('base64url')}`;

const file = fixture('file');
const documents = fc.oneof(
  mutatedValues(
    fc.constant(JSON.parse(file)),
    ['model', 'regex', 'toolFormat', 'writesYaml'],
    ['gbnf', 'regex', 'tools', 'hermes', 'x'.repeat(79) + '😀'],
  ).map((value) => JSON.stringify(value)),
  mutatedTexts(fc.constant(file), [...'{}[]:,-9', 'e999', 'null']),
);

/** What opens has the types that the page relies on, and is written and read again without change. */
async function check(opening: Promise<WorkspaceDocument>): Promise<FuzzOutcome> {
  const document = await opening.catch((error) => {
    expect(error).toBeInstanceOf(UnreadableError);
    expect(error.message).not.toMatch(/Cannot (read|convert)|is not a function|(?<!not ["-]?)(NaN|Infinity)/);
  });
  if (!document) return 'refused';
  const text = expect.any(String);
  expect(Object.keys(document.settings)).toEqual(Object.keys(defaultSettings));
  expect(document.drafts).toHaveProperty(document.kind);
  for (const [kind, draft] of Object.entries(document.drafts)) {
    const tests = draft.tests.map(() => ({ text, shouldMatch: expect.any(Boolean) }));
    expect(draft).toMatchObject({ constraint: { kind, source: text }, system: text, prompt: text, tests });
  }
  const expected = JSON.stringify(document);
  expect(JSON.stringify(await fromFile(toFile(document)))).toBe(expected);
  expect(JSON.stringify(await fromFragment(await toFragment(document)))).toBe(expected);
  return 'read';
}

fuzz('workspace files', {
  runs: 300,
  inputs: fc.oneof(documents, documents, mutatedBytes(fc.constant(Buffer.from(file)))),
  check: (content) => check(fromFile(new Blob([content]))),
});

fuzz('share links', {
  runs: 300,
  inputs: fc.oneof(
    { weight: 2, arbitrary: documents.map((json) => linkTo(deflateSync(json))) },
    mutatedBytes(fc.constant(deflateSync(file))).map(linkTo),
    mutatedTexts(fc.constant(fixture('link').trim()), [...'.=%+/-_A9)', '%20', '&a=1']),
  ),
  check: (link) => check(fromFragment(link)),
});
