import { isRecord } from '../../request/is-record.ts';
import type { Tool } from '../../grammar/frontends/tools/index.ts';
import type { ToolFields } from '../../request/request.ts';
import { readTools } from '../request/tools.ts';
import type { RouteRequest } from '../route.ts';

const NULLABLE = ['required', 'properties', 'items', '$defs'];

/** Go writes an empty list or map as `null`, so Ollama takes that in a tool's parameters. */
export async function readOllamaTools(call: RouteRequest): Promise<ToolFields> {
  const fields = await readTools(call);
  return { ...fields, tools: fields.tools?.map(withoutNulls) };
}

function withoutNulls(tool: Tool): Tool {
  // The tools have not been checked yet.
  const given = tool?.function?.parameters;
  if (!isRecord(given)) return tool;
  // In place, since a copy would forget the digits and the order of keys that the body had.
  for (const keyword of NULLABLE) if (given[keyword] === null) given[keyword] = undefined;
  return tool;
}
