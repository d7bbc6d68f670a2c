import { shortened } from '../open-nodes.ts';
import type { Outline } from '../types.ts';
import { jsonTrail } from './json-trail.ts';
import { schemaDiagram } from './schema-diagram.ts';
import { schemaPath } from './schema-path.ts';
import { SchemaSource, type SpanFinder } from './schema-source.ts';

const ROOT_NAME = '$';

/** `trailOf` reads the syntax that answers are written in. */
export function schemaOutline(json: string, findSpan: SpanFinder, trailOf = jsonTrail): Outline {
  const source = new SchemaSource(json, findSpan);
  return {
    pathAt: (text, offset) => shortened([{ name: ROOT_NAME }, ...schemaPath(source, trailOf(text, offset))]),
    diagram: () => schemaDiagram([{ name: ROOT_NAME, source, schema: source.root }]),
  };
}
