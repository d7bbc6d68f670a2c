import { readFileSync } from 'node:fs';
import { deflateSync, inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TOOL_FORMAT_NAMES } from '../../grammar/frontends/tools/index.ts';
import { openingWorkspace } from '../examples/opening.ts';
import { defaultSettings } from '../run/settings.ts';
import { MAX_ROWS, parseDocument, stamped } from './document.ts';
import { fromFile, MAX_FILE_BYTES, toFile } from './file.ts';
import { documentOf, Library } from './library.ts';
import { fromFragment, MAX_LINK_BYTES, toFragment } from './link.ts';
import { WorkspaceStorage } from './workspace-storage.ts';
import { MemoryArea } from './testing/memory-area.ts';

// What users hold. Never regenerate these: add a new set for a new version.
const fixture = (name: string) => readFileSync(new URL(`testing/${name}-v1.txt`, import.meta.url), 'utf8');

const tests = [
  { text: 'yes', shouldMatch: true },
  { text: 'no\n', shouldMatch: false },
];
const VERSION_ONE = {
  name: 'Version one',
  kind: 'gbnf',
  drafts: {
    gbnf: {
      constraint: { kind: 'gbnf', source: 'root ::= "yes"\n' },
      system: 'Be brief.',
      prompt: 'Say “yes” 🐴',
      tests,
    },
    schema: { constraint: { source: 'type: string', writesYaml: true, ignoresUnsupported: true } },
    tools: { constraint: { source: '[]', toolFormat: 'hermes' } },
  },
  settings: { seed: 7, triggers: [{ type: 'word', value: 'y' }] },
};
const edited = (change: object) => JSON.stringify({ ...JSON.parse(fixture('file')), ...change });
const linkTo = (json: string | Buffer) => `#w=1.${deflateSync(json).toString('base64url')}`;
const holding = (prompt: string) => ({
  ...openingWorkspace,
  name: 'A',
  drafts: { gbnf: { ...openingWorkspace.drafts.gbnf, prompt } },
});

const libraryIn = (localStorage: MemoryArea) =>
  new Library(new WorkspaceStorage({ localStorage, sessionStorage: new MemoryArea() }));
const areaWith = (items: [string, string][]) => Object.assign(new MemoryArea(), { items: new Map(items) });

test('a file, a link and storage of version 1 open whole', async () => {
  const link = fixture('link').trim();
  const items = JSON.parse(fixture('storage'));
  for (const [opened, json] of [
    [await fromFile(new Blob([fixture('file')])), fixture('file')],
    [await fromFragment(link), inflateSync(Buffer.from(link.split('.')[1], 'base64url')).toString()],
    [documentOf(libraryIn(areaWith(items)).open), items[0][1]],
  ]) {
    expect(opened).toMatchObject(VERSION_ONE);
    const written = JSON.parse(json);
    delete written.marks;
    expect(stamped(opened)).toMatchObject(written);
  }
});

test('version 1 opens whole with no field at its default', async () => {
  const json = fixture('every-field');
  for (const opened of [
    await fromFile(new Blob([json])),
    await fromFragment(linkTo(json)),
    documentOf(libraryIn(areaWith([['bridle.workspace.abc', json]])).open),
  ]) {
    expect(stamped(opened)).toMatchObject(JSON.parse(json));
  }
});

test.each([')', ',', ').', '%29', '%3E', '”', '!?'])('a link opens with %s after it', async (mark) => {
  expect(await fromFragment((await toFragment(holding('a'))) + mark)).toEqual(holding('a'));
});

test('any text comes back from a file and a link', () =>
  fc.assert(
    fc.asyncProperty(
      fc.string({ unit: fc.nat(0xffff).map((unit) => String.fromCharCode(unit)) }),
      async (text) => {
        expect(await fromFile(toFile(holding(text)))).toEqual(holding(text));
        expect(await fromFragment(await toFragment(holding(text)))).toEqual(holding(text));
      },
    ),
    { numRuns: 30, seed: 1 },
  ));

test('a file with a BOM, CRLF, tabs and blank lines opens alike', async () => {
  const untidy = `\uFEFF\r\n${fixture('file').replaceAll('\n', '\r\n\r\n\t')}`;
  expect(await fromFile(new Blob([untidy]))).toEqual(parseDocument(fixture('file')));
});

test.each(['latin1', 'utf16le'] as const)('a file in %s is refused', async (encoding) => {
  const bytes = Buffer.from(edited({ name: 'Café' }), encoding);
  await expect(fromFile(new Blob([bytes]))).rejects.toThrow('is not UTF-8');
});

test.each([{}, { drafts: 0 }])(
  'a newer version with %j is refused as such, and stays stored',
  async (change) => {
    const json = edited({ version: 2, ...change });
    const refusal = 'newer Bridle (format 2';
    await expect(fromFile(new Blob([json]))).rejects.toThrow(refusal);
    await expect(fromFragment(linkTo(json))).rejects.toThrow(refusal);
    await expect(fromFragment('#w=2.anything')).rejects.toThrow(refusal);

    const area = areaWith([
      ['bridle.workspace.abc', json],
      ['bridle.last-open', 'abc'],
    ]);
    const library = libraryIn(area);
    library.sync();
    expect(library.unreadable.get('abc')?.reason).toContain(refusal);
    expect(area.getItem('bridle.workspace.abc')).toBe(json);
  },
);

test.each([
  [{ format: undefined }, 'is not a Bridle workspace'],
  [{ version: '1' }, '"version" must be 1'],
  [{ kind: '__proto__' }, '"kind" must be one of "gbnf", '],
  [{ kind: 'regex' }, '"drafts.regex" is missing'],
  [{ drafts: { gbnf: { constraint: { source: 1 } } } }, '"drafts.gbnf.constraint.source" must be a string'],
  [{ drafts: { gbnf: { constraint: { source: '' }, tests: [{ text: '' }] } } }, 'tests[0].shouldMatch'],
  [{ settings: [] }, '"settings" must be an object'],
  [{ settings: { seed: 'x' } }, '"settings.seed"'],
])('%j is refused by name', (change, message) => {
  expect(() => parseDocument(edited(change))).toThrow(message);
});

test('unknown keys are dropped and missing settings take their defaults', () => {
  const hostile = '"__proto__": {"seed": 1}, "constructor": 1, "later": 1';
  const json = `{${hostile}, "format": "bridle-workspace", "version": 1, "kind": "regex", "settings": {${hostile}},
    "drafts": {${hostile}, "regex": {${hostile}, "constraint": {${hostile}, "source": "a"}}}}`;
  expect(parseDocument(json)).toStrictEqual({
    name: '',
    kind: 'regex',
    drafts: { regex: { constraint: { kind: 'regex', source: 'a' }, system: '', prompt: '', tests: [] } },
    settings: defaultSettings,
  });
});

test.each(TOOL_FORMAT_NAMES)('the tool format %s is kept', (toolFormat) => {
  const json = edited({ kind: 'tools', drafts: { tools: { constraint: { source: '', toolFormat } } } });
  expect(parseDocument(json).drafts.tools?.constraint.toolFormat).toBe(toolFormat);
});

test.each(['#w=', '#w=1.', '#w=1.%%%', fixture('link').trim().slice(0, -9)])(
  'the link %s is damaged',
  (link) => expect(fromFragment(link)).rejects.toThrow('is damaged'),
);

test('what is past a limit is refused, and no link is made that would be', async () => {
  await expect(fromFragment(linkTo(Buffer.alloc(20 * MAX_LINK_BYTES)))).rejects.toThrow('over 1 MB');
  await expect(toFragment(holding('x'.repeat(MAX_LINK_BYTES)))).rejects.toThrow('over 1 MB');
  const nearly = holding('x'.repeat(MAX_LINK_BYTES - 5000));
  expect(await fromFragment(await toFragment(nearly))).toEqual(nearly);
  await expect(fromFile(new Blob([new Uint8Array(MAX_FILE_BYTES + 1)]))).rejects.toThrow('over 16 MB');
  const many = edited({
    drafts: { gbnf: { constraint: { source: '' }, tests: Array(MAX_ROWS + 1).fill(tests[0]) } },
  });
  await expect(fromFragment(linkTo(many))).rejects.toThrow('over 1000 test strings');
});
