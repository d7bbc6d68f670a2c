import { expect, test } from 'vitest';
import { openFile } from './open-file.ts';

const open = (name: string, content: BlobPart) => openFile(new File([content], name), 'regex');

test.each([
  ['a.GBNF', 'anything', 'gbnf'],
  ['a.txt', '# note\nroot ::= "a"', 'gbnf'],
  ['a.json', 'true', 'schema'],
  ['a', '{"description": "x\\nroot ::= y"}', 'schema'],
  ['a.json', '{"properties": {"a": {"format": "bridle-workspace"}}}', 'schema'],
  ['a.yml', '---\n# - note\ntype: string', 'schema'],
  ['a.txt', 'type: string', 'schema'],
  ['a.json', ' []', 'tools'],
  ['a.txt', '[{"function": {}}]', 'tools'],
  ['a.yaml', '# Tools\n---\n- type: function', 'tools'],
  ['a.json', '// Tools\n[]', 'tools'],
  ['a.txt', '[a-z]+', 'regex'],
])('%s holding %j is %s', async (name, source, kind) => {
  expect(await open(name, source)).toEqual({ constraint: { kind, source } });
});

test('a byte-order mark and CRLF make no difference', async () => {
  expect(await open('a.gbnf', '\ufeffroot ::= "a\r\nb"\r\n')).toEqual(
    await open('a.gbnf', 'root ::= "a\nb"\n'),
  );
  expect(await open('a.regex', '\ufeffa+\r\n')).toEqual({ constraint: { kind: 'regex', source: 'a+' } });
});

test.each(['a+', '\n \na+\n\t\n\n', '\r\na+\r\n\r\n', 'a+\r'])('the pattern in %j is a+', async (text) => {
  expect(await open('a.regex', text)).toEqual({ constraint: { kind: 'regex', source: 'a+' } });
});

test.each([
  [new Uint8Array([0x89, 0x50, 0x4e, 0x47]), 'not UTF-8'],
  ['r\0o\0o\0t\0', 'not UTF-8'],
  [' \n', 'empty'],
  ['a'.repeat(4_000_001), 'limit of 4 MB'],
])('a file that is no constraint is refused (%#)', async (content, cause) => {
  expect(await open('a.gbnf', content)).toEqual({ refusal: expect.stringContaining(cause) });
});

test.each(['{"version": 1, "format": "bridle-workspace"}', '\ufeff{\n "format": "bridle-workspace", "ver'])(
  'the workspace file %j is handed on',
  async (text) => expect(await open('a.json', text)).toEqual({ workspace: expect.any(File) }),
);
