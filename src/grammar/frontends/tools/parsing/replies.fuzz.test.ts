import fc from 'fast-check';
import { expect } from 'vitest';
import { fuzz } from '../../../testing/fuzz.ts';
import { mutatedTexts, soups } from '../../../testing/mutations.ts';
import { TOOL_FORMAT_NAMES, writeCalls, type ToolSetup } from '../index.ts';
import { parse, prepare, tool, WEATHER } from '../testing/replies.ts';

// The grammar never lets a model write most of these. A stop string, a prefill or a free reply may.

const tools = [WEATHER, tool('g', { properties: { list: { type: 'array' }, any: {} } })];
const CALLS = [
  { name: 'f', arguments: { city: 'Oslo "😀"\n', n: 12 } },
  { name: 'g', arguments: { list: ['a', { b: null }], any: -1.5 } },
];
const JSON_PIECES = [...'{}[]":,\\ \n', '\\u12', '\\ud83d', 'null', '1e', '"__proto__":', '"name": "f", '];

const setups: Partial<ToolSetup>[] = [
  ...TOOL_FORMAT_NAMES.flatMap((format) => [
    { format, parallel: true },
    { format, choice: 'required' as const },
    { format, answer: { source: true } },
  ]),
  { localAi: { grammar: { mixed_mode: true, parallel_calls: true, prefix: '<call>' } } },
  { localAi: { grammar: { schema_type: 'llama3.1', expect_strings_after_json: true } } },
  { localAi: { grammar: { disable: true }, json_regex_match: ['(?s)<tool_call>(.*?)</tool_call>'] } },
];

const subjects = setups.map((given) => {
  const setup: ToolSetup = { tools, format: 'hermes', ...given };
  const { compiled, grammar } = prepare(setup);
  const written = [[CALLS[0]], [CALLS[1]], CALLS].map((calls) => writeCalls(setup, calls));
  const pieces = [...JSON_PIECES, ...new Set(written[2].match(/<[^<>]*>|\[[A-Z_]+\]|\w+/g))];
  const sound = fc.constantFrom(...written, `Well: ${written[0]} Done.`, grammar.sample({ seed: 1 }));
  const replies = fc.oneof(sound, { weight: 6, arbitrary: mutatedTexts(sound, pieces) }, soups(pieces));
  return { compiled, grammar, replies };
});

fuzz('tool replies', {
  runs: 3000,
  inputs: fc.record({
    reply: fc.oneof(
      ...subjects.map(({ replies }, index) => replies.map((text) => ({ index, setup: setups[index], text }))),
    ),
    splitAt: fc.noBias(fc.nat()),
    cutOff: fc.boolean(),
  }),
  check({ reply: { index, text }, splitAt, cutOff }) {
    const { compiled, grammar } = subjects[index];
    const whole = parse(compiled, [text], cutOff);
    const at = splitAt % (text.length + 1);
    expect(parse(compiled, text.split(''), cutOff)).toEqual(whole);
    expect(parse(compiled, [text.slice(0, at), text.slice(at)], cutOff)).toEqual(whole);

    const { events, calls } = whole;
    const joined = (type: string, index?: number) =>
      events
        .flatMap((event) => (event.type === type && event['index'] === index ? event['text'] : []))
        .join('');
    expect(joined('text')).toBe(whole.text);
    expect(events.flatMap(({ type }) => (/start|end/.test(type) ? type : []))).toEqual(
      calls.flatMap(() => ['call-start', 'call-end']),
    );
    for (const [position, call] of calls.entries()) {
      expect(joined('call-arguments', position)).toBe(call.argumentsText);
      expect(['f', 'g']).toContain(call.name);
      if (call.complete) expect(call.arguments).toEqual(JSON.parse(call.argumentsText));
    }

    if (!text.isWellFormed() || !grammar.accepts(text)) return 'refused';
    if (!cutOff) expect(calls.filter(({ complete }) => !complete)).toEqual([]);
    return 'read';
  },
});
