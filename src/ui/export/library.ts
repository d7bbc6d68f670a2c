import type { EngineOptions, GenerateRequest } from '../../engine/index.ts';
import { literal } from './javascript.ts';
import type { Snippet } from './snippet.ts';

export function librarySnippet(
  request: GenerateRequest,
  options: Pick<EngineOptions, 'model' | 'contextSize'>,
): Snippet {
  const answer = request.tools
    ? 'result.text, result.toolCalls'
    : request.schema
      ? 'result.value'
      : 'result.text';
  const isHeld = [request.grammar, request.schema, request.regex, request.tools].some(Boolean);
  const text = `import { createEngine } from "bridle";

const engine = await createEngine(${literal(options)});
const result = await engine.generate(${literal(request)});
if (result.finishReason === "length") console.warn("The answer was cut short.");
${isHeld ? 'if (result.overruled.length > 0) console.warn("Not what the model meant:", result.overruled);\n' : ''}console.log(${answer});
await engine.dispose();
`;
  return { text, notes: [] };
}
