import type { EngineOptions, GenerateRequest } from '../../engine/index.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import type { Tool } from '../../grammar/index.ts';
import { literal } from './javascript.ts';
import type { ModelAddress } from './model-address.ts';
import type { Snippet } from './snippet.ts';

export function librarySnippet(
  request: GenerateRequest,
  { notes = [], ...options }: Pick<EngineOptions, 'contextSize'> & Partial<ModelAddress>,
): Snippet {
  const answer = request.tools
    ? 'result.text, result.toolCalls'
    : request.schema
      ? 'result.value'
      : 'result.text';
  const isHeld = [request.grammar, request.lark, request.schema, request.regex, request.tools].some(Boolean);
  const text = `import { createEngine } from "bridle";

const engine = await createEngine(${literal(options)});
const result = await engine.generate(${literal({ ...request, tools: (request.tools as Tool[] | undefined)?.map(withExactParameters) })});
if (result.finishReason === "length") console.warn("The answer was cut short.");
${isHeld ? 'if (result.overruled.length > 0) console.warn("Not what the model meant:", result.overruled);\n' : ''}console.log(${answer});
await engine.dispose();
`;
  return { text, notes };
}

/** As JSON text, where a literal would round a long decimal or move a key such as "2024". */
function withExactParameters(tool: Tool): Tool {
  const parameters = tool?.function?.parameters;
  if (typeof parameters !== 'object') return tool;
  const text = writeExactJson(parameters, 2);
  const isKept = text === writeExactJson(structuredClone(parameters), 2);
  return isKept ? tool : { ...tool, function: { ...tool.function, parameters: text } };
}
