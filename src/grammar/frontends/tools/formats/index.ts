import { grammarError, quote } from '../../../ir/diagnostic.ts';
import type { ToolFormat } from '../tool-format.ts';
import { deepseekR1 } from './deepseek-r1.ts';
import { functionGemma } from './function-gemma.ts';
import { functools } from './functools.ts';
import { gemma4 } from './gemma-4.ts';
import { generic } from './generic.ts';
import { granite } from './granite.ts';
import { hermes } from './hermes.ts';
import { jsonFormat } from './json.ts';
import { lfm2 } from './lfm2.ts';
import { llamaJson } from './llama-json.ts';
import { llamaTags } from './llama-tags.ts';
import { ministral } from './ministral.ts';
import { mistralSmall } from './mistral-small.ts';
import { mistral } from './mistral.ts';
import { phi4Mini } from './phi-4-mini.ts';
import { qwenXml } from './qwen-xml.ts';

/** Families share markers, so the order counts: a template has the first format that it uses. */
const FORMATS = [
  deepseekR1,
  gemma4,
  functionGemma,
  mistralSmall,
  ministral,
  mistral,
  qwenXml,
  hermes,
  llamaTags,
  llamaJson,
  phi4Mini,
  functools,
  granite,
  lfm2,
  jsonFormat(),
  generic,
];

export type ToolFormatName = (typeof FORMATS)[number]['name'];

export const TOOL_FORMAT_NAMES: readonly ToolFormatName[] = FORMATS.map(({ name }) => name);

export const ENDS_OF_CALLS: readonly string[] = FORMATS.flatMap(({ endOfCalls }) => endOfCalls ?? []);

/** From the source of a chat template; where a model has a `tool_use` template, from that one. */
export function detectToolFormat(template: string): ToolFormatName {
  return (FORMATS.find((format) => format.isUsedBy(template)) ?? generic).name;
}

/** @throws {GrammarError} */
export function formatNamed(name: unknown): ToolFormat {
  const format = FORMATS.find((known) => known.name === name);
  if (format) return format;
  const known = TOOL_FORMAT_NAMES.toSorted().join(', ');
  throw grammarError(
    'option_invalid',
    `The tool format must be one of ${known}, not ${quote(String(name))}.`,
  );
}
