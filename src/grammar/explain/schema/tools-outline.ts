import { writeExactJson } from '../../frontends/documents/exact-json.ts';
import { checkTools } from '../../frontends/tools/check-tools.ts';
import type { FlatTool, ReplyParser, Tool } from '../../frontends/tools/types.ts';
import { shortened } from '../open-nodes.ts';
import type { Outline, PathStep } from '../types.ts';
import { jsonTrail } from './json-trail.ts';
import { schemaDiagram, type DiagramSubject } from './schema-diagram.ts';
import { schemaPath } from './schema-path.ts';
import { SchemaSource, type SpanFinder } from './schema-source.ts';

const NO_ARGUMENTS = { type: 'object', properties: {} };

/** The reply's own parser gives the arguments as JSON, so paths work alike in every format. */
export function toolsOutline(
  given: readonly (Tool | FlatTool)[],
  findSpan: SpanFinder,
  createParser: () => ReplyParser,
): Outline {
  const { tools, schemaPointers } = checkTools(given);
  const parts = tools.map(({ function: { name, parameters } }, index): DiagramSubject => {
    const source = new SchemaSource(
      typeof parameters === 'string' ? parameters : writeExactJson(parameters ?? NO_ARGUMENTS),
      (pointer) => findSpan(schemaPointers[index] + pointer),
    );
    return {
      name,
      span: findSpan(schemaPointers[index].replace(/\w+$/, 'name')),
      source,
      schema: source.root,
    };
  });

  function pathAt(text: string, offset: number): PathStep[] {
    const parser = createParser();
    const [char = ''] = text.slice(offset, offset + 2);
    parser.push(text.slice(0, offset));
    const events = parser.push(char);
    const readSoFar = parser.calls.map(({ argumentsText }) => argumentsText.length);
    // The parser holds back what may be a marker or a name, so the next thing it tells is what is being read.
    const [event] = [...events, ...parser.push(text.slice(offset + char.length))];
    if (event?.type === 'text' || (!event && parser.calls.length === 0 && parser.text !== ''))
      return [{ name: 'text' }];
    const index = event?.index ?? parser.calls.length - 1;
    const call = parser.calls.at(index);
    const part = parts.find(({ name }) => name === call?.name);
    if (!call || !part) return [];

    const tool = { name: part.name, span: part.span };
    const isPastArguments =
      !events.some(({ type }) => type === 'call-arguments') &&
      (event ? event.type === 'call-end' : call.complete);
    if (!readSoFar[index] || isPastArguments) return [tool];
    return shortened([tool, ...schemaPath(part.source, jsonTrail(call.argumentsText, readSoFar[index] - 1))]);
  }

  return { pathAt, diagram: () => schemaDiagram(parts) };
}
