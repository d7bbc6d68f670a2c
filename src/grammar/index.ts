export type { SchemaOptions } from './frontends/json-schema/index.ts';
export { NARROW_OPTIONS as ENGINE_SCHEMA_OPTIONS } from './frontends/json-schema/options.ts';
export type { ToolOptions } from './frontends/tools/read-tools.ts';
export type { FlatTool, Tool } from './frontends/tools/types.ts';
export { GrammarError, type Diagnostic } from './ir/diagnostic.ts';
export type { MatcherOptions, Trigger } from './matcher/triggers/trigger.ts';
export { checkGbnf, Grammar } from './grammar.ts';
export { Matcher } from './matcher.ts';
export { Vocabulary } from './vocabulary.ts';
