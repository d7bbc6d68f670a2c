import type { ReplyParser, Tool } from '../../frontends/tools/types.ts';
import { shortened } from '../open-nodes.ts';
import type { Outline } from '../outline.ts';
import type { PathStep } from '../types.ts';
import { jsonTrail } from './json-trail.ts';
import { schemaDiagram, type Part } from './schema-diagram.ts';
import { schemaPath } from './schema-path.ts';
import { SchemaSource, type SpanFinder } from './schema-source.ts';

const NO_ARGUMENTS = { type: 'object', properties: {} };

/** The reply's own parser gives the arguments as JSON, so paths work alike in every format. */
export function toolsOutline(
  tools: readonly Tool[],
  findSpan: SpanFinder,
  createParser: () => ReplyParser,
): Outline {
  const parts = tools.map(({ function: { name, parameters } }, index): Part => {
    const source = new SchemaSource(JSON.stringify(parameters ?? NO_ARGUMENTS), (pointer) =>
      findSpan(`/${index}/function/parameters${pointer}`),
    );
    return { name, span: findSpan(`/${index}/function/name`), source, schema: source.root };
  });

  function pathAt(text: string, offset: number): PathStep[] {
    const parser = createParser();
    parser.push(text.slice(0, offset));
    const argumentsBefore = parser.calls.at(-1)?.argumentsText;
    const [char = ''] = text.slice(offset, offset + 2);
    const isProse = parser.push(char).some(({ type }) => type === 'text');
    const call = parser.calls.at(-1);
    const part = parts.find(({ name }) => name === call?.name);
    if (isProse || !call || !part) return [{ name: isProse ? 'text' : 'call' }];

    const { argumentsText } = call;
    const tool = { name: part.name, span: part.span };
    if (argumentsText === '' || (call.complete && argumentsText === argumentsBefore)) return [tool];
    const index = parser.calls.length - 1;
    parser.push(text.slice(offset + char.length));
    const trail = jsonTrail(parser.calls[index].argumentsText, argumentsText.length - 1);
    return shortened([tool, ...schemaPath(part.source, trail)]);
  }

  return { pathAt, diagram: () => schemaDiagram(parts) };
}
