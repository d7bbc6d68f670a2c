import { describe, expect, it } from 'vitest';
import { readTable } from './read-table.ts';

async function read(content: string | Buffer) {
  const rows = [];
  for await (const row of await readTable(new Blob([content]))) rows.push(row);
  return rows;
}

const CLEAN = 'Id,Text\n1,"Zoë said ""a, b; c""\nand left"\n2,x\n';
const ROWS = [
  { Id: '1', Text: 'Zoë said "a, b; c"\nand left' },
  { Id: '2', Text: 'x' },
];
const separated = (separator: string) => CLEAN.replace(/^(\w+),/gm, `$1${separator}`);

describe('readTable', () => {
  it.each(
    Object.entries({
      clean: CLEAN,
      semicolons: separated(';'),
      tabs: separated('\t'),
      'a byte-order mark': `\uFEFF${CLEAN}`,
      CRLF: CLEAN.replaceAll('\n', '\r\n'),
      CR: CLEAN.replaceAll('\n', '\r'),
      'mixed line breaks': CLEAN.replace('\n', '\r\n'),
      'no last line break': CLEAN.trim(),
      'UTF-16': Buffer.from(`\uFEFF${separated('\t')}`, 'utf16le'),
      'big-endian UTF-16': Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16(),
      'a sep= line': `sep=^\r\n${separated('^')}`,
      'blank rows': `\n;\n${separated(';').replace('\n2', '\n\n ; \n2')};\n`,
      'empty columns': CLEAN.replace(/(Text|left"|x)\n/g, '$1,,\n'),
      'spaces round names': CLEAN.replace('Id,Text', 'Id , Text'),
      'JSON Lines': `\uFEFF${ROWS.map((row) => JSON.stringify(row)).join('\r\n\r\n')}`,
    }),
  )('reads %s', async (_, content) => {
    expect(await read(content)).toEqual(ROWS);
  });

  it('takes the separator from the header, not from the text in the cells', async () => {
    expect(await read('Text\na, b\nc; d, e\n')).toEqual([{ Text: 'a, b' }, { Text: 'c; d, e' }]);
    expect(await read('Price, net;Name\n1,5;a\n')).toEqual([{ 'Price, net': '1,5', Name: 'a' }]);
    expect(await read('a, b\n1, 2\n')).toEqual([{ a: '1', b: '2' }]);
    expect(await read('a;b,c\n1,2\n')).toEqual([{ 'a;b': '1', c: '2' }]);
  });

  it('reads the same wherever a piece of the file ends', async () => {
    for (let shift = 0; shift < 16; shift++) {
      const long = 'x'.repeat(65_515 + shift);
      expect(await read(`a,b\r\n${long},"é""\r\n😀"\r\n"""",2\r\n`)).toEqual([
        { a: long, b: 'é"\n😀' },
        { a: '"', b: '2' },
      ]);
    }
  });

  it('keeps long integers, and a column of any name', async () => {
    expect(await read('{"id": 1234567890123456789}')).toEqual([{ id: 1234567890123456789n }]);
    expect(Object.entries((await read('__proto__,b\n1,2'))[0])[0]).toEqual(['__proto__', '1']);
  });

  it.each([
    ['a,b\n"1\n",2\n\n3,4,5\n', 'Line 5: This row has 3 cells, but the first row names 2 columns'],
    ['a;b\n1\n', 'Line 2: This row has 1 cell,'],
    ['a,b,a\n1,2,3', 'Line 1: Two columns are named "a"'],
    [',b\n1,2', 'Line 2: Column 1 has a value here, but no name'],
    ['a,b\n1,2\n3,"4\n5,6\n', 'Line 3: A cell starts with a quote'],
    ['a,b\n1,"2" inch\n3,"4"\n', 'Line 2: A cell starts with a quote'],
    ['a,b\n', 'no rows'],
    ['', 'no rows'],
    [Buffer.from('a\ncafé\n', 'latin1'), 'save it as "CSV UTF-8"'],
    ['PK\x03\x04\0\0', 'save it as "CSV UTF-8"'],
    ['{"a":1}\n\n{"a":', 'Line 3: In JSON Lines'],
    ['[{"a":1}]', 'Line 1: In JSON Lines, each line is one whole object, such as'],
  ])('refuses %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});
