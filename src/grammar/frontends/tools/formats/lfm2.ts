import { ARGUMENTS, calls, NAME } from '../parts.ts';
import { KEYWORDS } from '../syntaxes/keywords.ts';
import type { ToolFormat } from '../tool-format.ts';

const OPENER = '<|tool_call_start|>';

/** LFM2 and LFM2.5. Most of their templates write no calls, and are known by how they list tools. */
export const lfm2: ToolFormat<'lfm2'> = {
  name: 'lfm2',
  isUsedBy: (template) =>
    [OPENER, '<|tool_list_start|>', 'List of tools: ['].some((marker) => template.includes(marker)),
  syntax: KEYWORDS,
  calls: (parallel) => [OPENER, '[', calls([NAME, ARGUMENTS], parallel && [', ']), ']', '<|tool_call_end|>'],
  opener: [OPENER],
  hasResultRole: true,
};
