import { jsonArray, jsonCall } from '../json-parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

/** What vLLM's template for Phi-4-mini asks for. */
export const functools: ToolFormat<'functools'> = {
  name: 'functools',
  isUsedBy: (template) => template.includes('functools['),
  syntax: JSON_SYNTAX,
  calls: (parallel) => ['functools', ...jsonArray(jsonCall(), parallel)],
  opener: ['functools['],
};
