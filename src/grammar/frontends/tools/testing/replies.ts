import { grammarOf } from '../../../grammar.ts';
import { compileTools, type CompiledTools, type ReplyEvent, type Tool, type ToolSetup } from '../index.ts';

export const tool = (name: string, parameters?: object): Tool => ({
  type: 'function',
  function: { name, parameters },
});

export const WEATHER = tool('f', {
  type: 'object',
  properties: { city: { type: 'string' }, n: { type: 'integer', minimum: 1 } },
  required: ['city'],
});

/** What a parser makes of some chunks: its totals, and the same again from its events alone. */
export function parse(compiled: CompiledTools, chunks: Iterable<string>, cutOff = false) {
  const parser = compiled.createParser();
  const events: ReplyEvent[] = [];
  for (const event of [...[...chunks].flatMap((chunk) => parser.push(chunk)), ...parser.finish(cutOff)]) {
    const last = events.at(-1);
    if (last?.type === event.type && 'text' in last && 'text' in event) last.text += event.text;
    else events.push({ ...event });
  }
  return { text: parser.text, calls: parser.calls, events };
}

export function prepare(setup: Partial<ToolSetup>) {
  const compiled = compileTools({ tools: [WEATHER], format: 'hermes', ...setup });
  const grammar = grammarOf(compiled.ruleSet, compiled.diagnostics);
  return {
    compiled,
    grammar,
    /** A reply that the grammar must accept, as its text and each call's name and arguments. */
    read(reply: string) {
      if (!grammar.accepts(reply)) throw new Error(`The grammar rejects ${reply}`);
      const { text, calls } = parse(compiled, reply);
      return [text, ...calls.map((call) => (call.complete ? [call.name, call.arguments] : 'incomplete'))];
    },
  };
}
