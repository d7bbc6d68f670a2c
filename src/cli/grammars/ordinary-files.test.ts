import { describe, expect, it } from 'vitest';
import { toolsOfFlags } from '../run/constraint.ts';
import { runBridle, scratchFile, startBridle } from '../testing/run-bridle.ts';

describe('a pattern file', () => {
  const bridle = async (command: string, content: string) =>
    runBridle([command, await scratchFile('a.regex', content)]);

  it.each(['é b', 'é b\n', '\ufeffé b\r\n', '\n \né b\n\t\n\n', '\r\né b\r\n\r\n', 'é b\r'])(
    'is read alike as %j',
    async (content) => {
      expect(await bridle('sample', content)).toEqual({ code: 0, stdout: 'é b\n', stderr: '' });
    },
  );

  it('keeps a line break within the pattern', async () => {
    expect((await bridle('sample', 'a\r\nb\r\n')).stdout).toBe('a\nb\n');
  });

  it('has its faults placed in the file', async () => {
    expect(await bridle('check', '\ufeff\r\n\r\n(a)\\1\r\n')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('a.regex:3:4: '),
    });
  });

  it.each([
    ['\nab \n', 'ab ', ':2:3: warning: This space'],
    ['\tab\n', '\tab', ':1:1: warning: This space'],
    ['\n', '', ':1:1: warning: The file holds no pattern'],
  ])('is taken as written, with a warning, if it is %j', async (content, sample, warning) => {
    expect(await bridle('sample', content)).toEqual({
      code: 0,
      stdout: `${sample}\n`,
      stderr: expect.stringContaining(warning),
    });
  });

  it.each(['a[ ]\n', 'a\\ \n'])('has no warning for the space in %j', async (content) => {
    expect(await bridle('sample', content)).toEqual({ code: 0, stdout: 'a \n', stderr: '' });
  });
});

describe('--tools', () => {
  const TOOLS = [{ type: 'function', function: { name: 'f', description: 'Café' } }];
  const YAML = '- type: function\n  function:\n    name: f\n    description: Café\n';
  const asOnWindows = (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;

  it.each([
    ['a.json', asOnWindows(JSON.stringify(TOOLS, null, '\t')), TOOLS],
    ['a.yaml', YAML, TOOLS],
    ['a.YML', asOnWindows(`# Tools\n---\n${YAML}`), TOOLS],
    ['a.txt', YAML, TOOLS],
    ['none.json', '[]', []],
  ])('reads %s', async (name, content, tools) => {
    const options = { tools: await scratchFile(name, content) };
    expect((await toolsOfFlags(options, startBridle(['--version']).terminal)).tools).toEqual(tools);
  });

  it.each([
    ['a.yaml', asOnWindows(YAML + YAML), ':7:5: Tool `f` at index 1 has the name of an earlier tool'],
    ['a.json', '[\n  {"function": {"name": "a b"}}\n]', ':2:17: Tool `a b` at index 0 needs a `name`'],
    ['a.json', '[\n  {},\n]', ':2:5: The list of tools is not JSON: no comma may follow'],
    ['a.yaml', '- function:\n\tname: f', ':2:1: The list of tools is not valid YAML. Tabs'],
    ['a.yaml', '', ':1:1: The tools must be an array'],
  ])('places a fault in %s before it loads a model (%#)', async (name, content, message) => {
    const path = await scratchFile(name, content);
    expect(await runBridle(['run', 'unloaded/model', 'Hi', '--tools', path])).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(path + message),
    });
  });
});
