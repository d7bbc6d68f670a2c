import { isToolName } from '../check-tools.ts';
import { jsonFormat } from '../formats/json.ts';
import { llamaTags } from '../formats/llama-tags.ts';
import { either } from '../parts.ts';
import type { Prose, ReplyStyle, ToolFormat } from '../tool-format.ts';
import type { Tool } from '../types.ts';
import { writeParts } from '../write-parts.ts';
import { callKeysOf, localAiError, localAiNotes, type CallKeys, type LocalAiFunction } from './block.ts';
import { readGoRegex } from './response-regex.ts';

function checkedKeysOf(block: LocalAiFunction): CallKeys {
  const keys = callKeysOf(block);
  if (keys[0] === keys[1] || keys[0] === 'response')
    throw localAiError(
      'function.function_name_key',
      'must be neither the key of the arguments nor `response`.',
    );
  return keys;
}

function formatOf({ grammar }: LocalAiFunction, keys: CallKeys): ToolFormat {
  const format = grammar?.schema_type === 'llama3.1' ? llamaTags : jsonFormat(...keys);
  const prefix = grammar?.prefix;
  if (!prefix) return format;
  // Beside free text, a call that lacks its prefix would otherwise reach the user as text.
  const start = grammar.mixed_mode ? either([prefix], []) : prefix;
  return { ...format, calls: (parallel) => [start, ...format.calls(parallel)], isBare: true };
}

function proseOf({ grammar }: LocalAiFunction): Prose | undefined {
  if (!grammar?.mixed_mode) return undefined;
  return grammar.no_mixed_free_string ? 'instead' : grammar.expect_strings_after_json ? 'around' : 'before';
}

function noActionOf(block: LocalAiFunction, tools: readonly Tool[]): ReplyStyle['noAction'] {
  const name = block.no_action_function_name || 'answer';
  if (!isToolName(name))
    throw localAiError(
      'function.no_action_function_name',
      'must be made of letters, digits and `_ - . : /`.',
    );
  if (block.disable_no_action || tools.some((tool) => tool.function.strict || tool.function.name === name))
    return undefined;
  return {
    name,
    description: block.no_action_description_name || 'Reply to the user without doing anything else.',
  };
}

/** A regex that only describes the format is left out: the format's parser streams, and knows where a call ends. */
function patternsOf(block: LocalAiFunction, format: ToolFormat, keys: CallKeys): ReplyStyle['patterns'] {
  const call = writeParts(format.calls(false), [{ name: 'f', id: 'a1b2c3d4e', arguments: '{"a": 1}' }]);
  const regexes = [block.response_regex ?? []]
    .flat()
    .map((source) => readGoRegex(source, keys[0]))
    .filter((regex) => !regex.matchesIn(call).some(({ groups }) => groups.get(keys[0]) === 'f'));
  return regexes.length > 0 ? { regexes, keys } : undefined;
}

/**
 * The replies that a `function:` block means. `own` is the model's way, which holds if the block has no grammar.
 * @throws {GrammarError}
 */
export function localAiStyle(block: LocalAiFunction, own: ReplyStyle, tools: readonly Tool[]): ReplyStyle {
  localAiNotes(block);
  const keys = checkedKeysOf(block);
  const parallel = block.grammar?.parallel_calls ?? false;
  if (block.grammar?.disable) {
    // With no grammar in LocalAI, the model writes freely even if it has no format of its own.
    const style: ReplyStyle = own.prose ? own : { ...own, format: jsonFormat(...keys), prose: 'instead' };
    return { ...style, parallel, patterns: patternsOf(block, style.format, keys) };
  }
  const format = formatOf(block, keys);
  const patterns = patternsOf(block, format, keys);
  return { format, parallel, prose: proseOf(block), noAction: noActionOf(block, tools), patterns };
}
