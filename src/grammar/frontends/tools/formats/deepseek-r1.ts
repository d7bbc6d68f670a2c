import { ARGUMENTS, calls, either, NAME, space } from '../parts.ts';
import { JSON_SYNTAX } from '../syntaxes/json.ts';
import type { ToolFormat } from '../tool-format.ts';

const BEGIN = '<｜tool▁calls▁begin｜>';
/** The distilled models misspell it. */
const OPENER = either(...['▁', '_', '\\_', ' '].map((gap) => [BEGIN.replaceAll('▁', gap)]));
const CALL = [
  '<｜tool▁call▁begin｜>function<｜tool▁sep｜>',
  NAME,
  '\n```json\n',
  ARGUMENTS,
  '\n```<｜tool▁call▁end｜>',
];

export const deepseekR1: ToolFormat<'deepseek-r1'> = {
  name: 'deepseek-r1',
  isUsedBy: (template) => template.includes(BEGIN),
  syntax: JSON_SYNTAX,
  calls: (parallel) => [OPENER, calls(CALL, parallel && [space('\n')]), '<｜tool▁calls▁end｜>'],
  opener: [OPENER],
};
