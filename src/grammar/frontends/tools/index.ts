export { compileTools } from './compile.ts';
export {
  detectToolFormat,
  ENDS_OF_CALLS,
  formatNamed,
  TOOL_FORMAT_NAMES,
  type ToolFormatName,
} from './formats/index.ts';
export type { LocalAiFunction } from './localai/block.ts';
export { readLocalAiModel } from './localai/model-file.ts';
export { ID_LENGTH } from './parts.ts';
export { templateCallId, toolInstructions, writeCalls, writeResult } from './prompt.ts';
export type {
  CompiledTools,
  FlatTool,
  ReplyEvent,
  ReplyParser,
  Tool,
  ToolCall,
  ToolChoice,
  ToolSetup,
} from './types.ts';
