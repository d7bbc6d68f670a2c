import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratchFolder } from '../../model/testing/scratch.ts';
import { writeTinyCheckpoint } from '../../model/testing/tiny-checkpoint.ts';
import { Grammar } from '../../grammar/index.ts';
import { writeVocabularyGguf } from '../../model/weights/testing/write-gguf.ts';
import { runBridle, scratchFile } from '../testing/run-bridle.ts';

const SCHEMA = '{"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}';
const checkText = (grammar: string, text: string, ...flags: string[]) =>
  runBridle(['check', '-', '--text', text, ...flags], grammar);

describe('bridle check', () => {
  it('shows a fault under its line, and goes on to the other files', async () => {
    const bad = await scratchFile('bad.gbnf', '# 日本\nroot ::=\t"日本" missing\n');
    const good = await scratchFile('good.gbnf', 'root ::= "a"');
    const { code, stdout, stderr } = await runBridle(['check', bad, `${bad}.absent`, good]);
    const [heading, line, caret, absent] = stderr.split('\n');
    expect(heading).toContain(`${bad}:2:15: `);
    expect(heading).toContain('`missing`');
    expect(line).toBe('  2 | root ::=  "日本" missing');
    expect(caret).toBe('    |                  ^~~~~~~');
    expect(absent).toBe(`${bad}.absent: no such file or directory.`);
    expect({ code, stdout }).toEqual({ code: 1, stdout: `${good}: ok\n` });
  });

  it('knows a schema by its name or its content, and shows only part of a long line', async () => {
    expect((await checkText(SCHEMA, '{"n": 1}')).code).toBe(0);
    expect((await runBridle(['check', await scratchFile('a.json', '[1')])).stderr).toMatch(/:1:\d+: .*JSON/);
    const long = await runBridle(['check', '-'], `{"title": "${'x'.repeat(500)}", "type": "strin"}`);
    expect(long.stderr).toMatch(
      /^<stdin>:1:515: .*\n {2}1 \| …x{47}", "type": "strin"}\n {4}\| {52}\^~{5}\n$/,
    );
  });

  it('knows Lark by its name or its content, and converts it', async () => {
    const file = await scratchFile(
      'sum.lark',
      '\ufeffstart: INT "+" INT\r\n%import common.INT\r\n%ignore " "\r\n',
    );
    expect(Grammar.fromGbnf((await runBridle(['convert', file])).stdout).accepts('1 + 23')).toBe(true);
    expect((await checkText('start: "a"~2', 'aa')).code).toBe(0);
    expect((await runBridle(['check', await scratchFile('a.lark', 'a: "x"')])).stderr).toContain('`start`');
    expect((await runBridle(['check', await scratchFile('a.gbnf', 'start: "x"')])).stderr).toContain(
      'is Lark',
    );
  });

  it('reads a schema in YAML, in every command, and shows its faults there', async () => {
    const good = await scratchFile('good.yml', '\ufeff# Two values\r\nenum: [left, right]\r\n');
    expect((await runBridle(['check', good, '--text', '"left"'])).code).toBe(0);
    expect((await runBridle(['sample', good])).stdout).toMatch(/^"(left|right)"\n$/);
    expect(Grammar.fromGbnf((await runBridle(['convert', good])).stdout).accepts('"right"')).toBe(true);
    expect((await checkText('const: 7', '7', '--kind', 'schema')).code).toBe(0);

    const bad = await scratchFile('bad.yaml', 'type: array\nitems:\n  minLength: -1\n');
    for (const command of [
      ['check', bad],
      ['run', 'unloaded/model', 'Hi', '--format', bad],
    ]) {
      expect((await runBridle(command)).stderr).toContain(`${bad}:3:3: \`minLength\``);
    }
    const lax = await scratchFile('lax.yaml', 'type: array\nformatMinimum: a\n');
    expect((await runBridle(['check', lax, '--unsupported', 'ignore'])).stderr).toContain(':2:1: warning');
  });

  it('names a space that only looks like one', async () => {
    expect((await runBridle(['check', '-'], 'root\u00a0::= "a"')).stderr).toContain('U+00A0');
  });

  it('passes with notes', async () => {
    const { code, stderr } = await runBridle(['check', '-'], 'root ::= a_b\na_b ::= "a"');
    expect(code).toBe(0);
    expect(stderr).toMatch(/^<stdin>:2:1: note: /);
  });

  it('points at where a text stops matching', async () => {
    const grammar = 'root ::= "a\\né" [0-9]{2}';
    expect((await checkText(grammar, 'a\né12')).code).toBe(0);
    expect(await checkText(grammar, 'a\nè12')).toMatchObject({
      code: 1,
      stderr:
        '--text:2:1: The text does not match <stdin>: "è" cannot come here. Expected `é`.\n  2 | è12\n    | ^\n',
    });
    expect((await checkText(grammar, 'a\né1')).stderr).toMatch(/^--text:2:3: .*ends too soon/);
    expect((await checkText(grammar, '')).code).toBe(1);
  });

  it('reads a file with a BOM and CRLF as a clean one, and refuses one that is not UTF-8', async () => {
    expect(await checkText('\ufeffroot ::= "a\r\nb"\r\n', 'a\nb')).toEqual(
      await checkText('root ::= "a\nb"\n', 'a\nb'),
    );
    const latin1 = await scratchFile('a.gbnf', Buffer.from('root ::= "é"', 'latin1'));
    expect(await runBridle(['check', latin1])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not UTF-8'),
    });
  });

  it("checks token references, and texts that use them, against a GGUF's vocabulary", async () => {
    const tokens = ['a', 'b', 'ab', '<think>', '</s>'];
    const gguf = writeVocabularyGguf({ model: 'gpt2', tokens, token_type: [1, 1, 1, 3, 3], eos_token_id: 4 });
    const vocab = ['--vocab', await scratchFile('sha256-0a', gguf)];
    const unknown = await runBridle(['check', '-', ...vocab], 'root ::= "a" <thinks>');
    expect(unknown).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^<stdin>:1:14: `<thinks>` is not a single/),
    });

    const grammar = 'root ::= <think> <[2]> !<think>';
    expect((await checkText(grammar, '<think>abab', ...vocab)).code).toBe(0);
    expect((await checkText(grammar, '<think>abba', ...vocab)).stderr).toMatch(/^--text:1:11: /);
    expect((await checkText(grammar, '<think>abab')).stderr).toContain('add --vocab');
  });

  it('finds the end tokens of a tokenizer.json in the files beside it', async () => {
    const vocab = ['--vocab', join(await writeTinyCheckpoint(await scratchFolder()), 'tokenizer.json')];
    expect(await runBridle(['check', '-', ...vocab], 'root ::= <|im_start|>')).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect((await runBridle(['check', '-', ...vocab], 'root ::= <|im_end|>')).stderr).toContain(
      'ends generation',
    );
  });
});

describe('bridle convert and sample', () => {
  it("prints GBNF with the schema's sentences", async () => {
    const grammar = Grammar.fromGbnf(
      (await runBridle(['convert', '-', '--whitespace', 'compact'], SCHEMA)).stdout,
    );
    expect(['{"n":1}', '{"n": 1}', '{}'].map((text) => grammar.accepts(text))).toEqual([true, false, false]);
  });

  it('prints nothing but the fault for a bad schema', async () => {
    expect(await runBridle(['convert', '-'], '{"type": 1}')).toMatchObject({ code: 1, stdout: '' });
  });

  it('prints the sample of a seed', async () => {
    const { stdout } = await runBridle(['sample', '-', '--seed', '7', '--kind', 'regex'], '[a-z]{12}\n');
    expect(stdout).toBe(`${Grammar.fromRegex('[a-z]{12}').sample({ seed: 7 })}\n`);
  });
});

it.each([[[]], [['chek']], [['check']], [['sample', '-', '--seed', 'x']]])(
  'exits with 2 for %j',
  async (args) => {
    expect(await runBridle(args)).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/Usage|error/),
    });
  },
);
