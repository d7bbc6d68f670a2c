import { placingFaults } from '../../grammar/frontends/documents/document.ts';
import { parseExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { readJson } from '../../grammar/frontends/documents/json.ts';
import { readYaml } from '../../grammar/frontends/documents/yaml.ts';
import { SOURCE_TO_COME } from '../../grammar/frontends/json-schema/options.ts';
import { checkTools } from '../../grammar/frontends/tools/check-tools.ts';
import type { Tool } from '../../grammar/index.ts';
import { compile } from '../../generate/compile-reply.ts';
import type { ConstraintFields, ToolFields } from '../../request/request.ts';
import { usageFailure } from '../command/failure.ts';
import type { Source } from '../command/files.ts';
import { schemaOptionsOf, type Kind, type ReadOptions } from '../command/options.ts';
import type { Terminal } from '../command/terminal.ts';
import {
  compileSchema,
  isYamlSource,
  locatingFaults,
  looksLikeSchema,
  notationOf,
  printWarnings,
  readGrammarSource,
} from '../grammars/read-grammar.ts';
import type { ConstraintOptions } from './options.ts';

/** Compiles a constraint ahead of the engine, so that its faults are shown in place before a model loads. */
export function checkedConstraint(
  kind: Kind,
  source: Source,
  options: ReadOptions,
  terminal: Terminal,
): ConstraintFields {
  const { text } = source;
  const schemaOptions = schemaOptionsOf(options);
  if (kind === 'schema') {
    const { grammar, json } = locatingFaults(source, () =>
      compileSchema(source, (schema) =>
        compile({ kind, source: schema, options: { ...schemaOptions, source: SOURCE_TO_COME } }),
      ),
    );
    printWarnings(source, grammar, terminal);
    return { schema: json, schemaOptions };
  }
  printWarnings(
    source,
    locatingFaults(source, () => compile({ kind, source: text })),
    terminal,
  );
  return { [kind === 'gbnf' ? 'grammar' : kind]: text };
}

/** `value` is `json`, a schema's text, or the path of one. */
export async function formatConstraint(
  { name, text: value }: Source,
  options: ReadOptions,
  terminal: Terminal,
): Promise<ConstraintFields> {
  if (value === 'json') return { format: 'json', schemaOptions: schemaOptionsOf(options) };
  if (looksLikeSchema(value)) return checkedConstraint('schema', { name, text: value }, options, terminal);
  const source = await readGrammarSource(value, terminal).catch((error: Error) => {
    throw usageFailure(`${name} takes json, a schema's JSON text or its file. ${error.message}`);
  });
  return checkedConstraint('schema', source, options, terminal);
}

export async function constraintOfFlags(
  options: ConstraintOptions,
  terminal: Terminal,
): Promise<ConstraintFields> {
  const { grammar, grammarFile, format, jsonSchema, jsonSchemaFile, regex } = options;
  const checked = (kind: Kind, source: Source): ConstraintFields =>
    checkedConstraint(kind, source, options, terminal);
  const checkedGrammar = (source: Source): ConstraintFields => checked(notationOf(source), source);

  // As in Ollama and llama.cpp, an empty grammar or format is none.
  if (grammar) return checkedGrammar({ name: '--grammar', text: grammar });
  if (format) return formatConstraint({ name: '--format', text: format }, options, terminal);
  if (jsonSchema !== undefined) return checked('schema', { name: '--json-schema', text: jsonSchema });
  if (regex !== undefined) return checked('regex', { name: '--regex', text: regex });
  if (grammarFile !== undefined) return checkedGrammar(await readGrammarSource(grammarFile, terminal));
  if (jsonSchemaFile !== undefined)
    return checked('schema', await readGrammarSource(jsonSchemaFile, terminal));
  if (grammar === '' || format === '') {
    terminal.stderr.write(
      `warning: ${grammar === '' ? '--grammar' : '--format'} is empty, so the output is free.\n`,
    );
  }
  return {};
}

/** Their schemas are left to the engine, since what can be enforced depends on the model's format. */
async function readTools(path: string, terminal: Terminal): Promise<ToolFields['tools']> {
  const source = await readGrammarSource(path, terminal);
  return locatingFaults(source, () => {
    const document = (isYamlSource(source) ? readYaml : readJson)(source.text, 'The list of tools');
    const tools = parseExactJson(document.json) as Tool[];
    // An empty list is no tools.
    if (tools?.length !== 0) placingFaults(document, () => checkTools(tools));
    return tools;
  });
}

export async function toolsOfFlags(options: ConstraintOptions, terminal: Terminal): Promise<ToolFields> {
  const { toolChoice: name, toolFormat, parallelToolCalls } = options;
  if (options.tools === undefined) {
    if ((name ?? toolFormat ?? parallelToolCalls) === undefined) return {};
    throw usageFailure('--tool-choice, --tool-format and --parallel-tool-calls need --tools.');
  }
  const isName = name !== undefined && name !== 'auto' && name !== 'none' && name !== 'required';
  return {
    tools: await readTools(options.tools, terminal),
    toolChoice: isName ? { type: 'function', function: { name } } : name,
    toolFormat: toolFormat as ToolFields['toolFormat'],
    parallelToolCalls,
  };
}
