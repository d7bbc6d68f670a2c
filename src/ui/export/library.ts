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
  const text = `import { createEngine } from "bridle";

const engine = await createEngine(${literal(options)});
const result = await engine.generate(${literal(request)});
if (result.finishReason === "length") console.warn("The answer was cut short.");
console.log(${answer});
await engine.dispose();
`;
  return { text, notes: [] };
}
