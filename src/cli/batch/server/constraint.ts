import { escapeRegex } from '../../../grammar/frontends/regex/escape.ts';
import { compile } from '../../../generate/compile-reply.ts';
import { readPlainValue } from '../../../grammar/explain/schema/plain-json.ts';
import { ValueJudge } from '../../../grammar/explain/schema/value-judge.ts';
import { parseExactJson, writeExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
import { GrammarError, type Grammar } from '../../../grammar/index.ts';
import type { ChooseRequest } from '../../../request/choose.ts';
import { EngineError, messageOf } from '../../../request/engine-error.ts';
import type { ConstraintSpec } from '../../../request/request.ts';
import { yamlSyntax } from '../../../engine/values/yaml-syntax.ts';
import { usageFailure } from '../../command/failure.ts';
import { findMismatch } from '../../grammars/mismatch.ts';
import type { ServerKind } from '../options.ts';

/** A reply that is whole, but does not fit. */
export class MisfitError extends EngineError {
  readonly text: string;

  constructor(text: string, reason: string) {
    super('validation_failed', `The server's reply does not fit the constraint: ${reason}`);
    this.text = text;
  }
}

export interface ServerConstraint {
  spec?: ConstraintSpec;
  /** What a request's body holds to ask for it. */
  fields: object;
  /** The value of a reply. No server is trusted to have enforced anything, so this throws a `MisfitError`. */
  read(text: string): unknown;
}

/** Bare labels where the server can enforce those, and otherwise a JSON string. Descriptions are shown as a schema's. */
export function choiceConstraint(choices: ChooseRequest['choices'], kind: ServerKind): ServerConstraint {
  const asSchema = (source: object): ServerConstraint =>
    serverConstraint({ kind: 'schema', source, options: {} }, kind);
  if (!Array.isArray(choices)) {
    return asSchema({
      anyOf: Object.entries(choices).map(([label, description]) => ({ const: label, description })),
    });
  }
  if (kind === 'ollama' || kind === 'openai') return asSchema({ type: 'string', enum: choices });
  const escaped = choices.map(escapeRegex);
  const asText = serverConstraint({ kind: 'regex', source: escaped.join('|') }, kind);
  return kind === 'vllm' ? { ...asText, fields: { structured_outputs: { choice: choices } } } : asText;
}

export function serverConstraint(spec: ConstraintSpec | undefined, kind: ServerKind): ServerConstraint {
  if (!spec) return { fields: {}, read: (text) => text };
  const grammar = compile(spec);
  if (spec.kind === 'schema' && spec.options.as !== 'yaml') return jsonConstraint(spec, grammar, kind);

  if (kind === 'ollama' || kind === 'openai') {
    const advice = kind === 'openai' ? ' If it is llama.cpp or vLLM, say so with --server-kind.' : '';
    throw usageFailure(`This server takes a JSON Schema, but no grammar, regex or YAML.${advice}`);
  }
  const forVllm = (): object =>
    spec.kind === 'regex' ? { regex: spec.source } : { grammar: grammar.toGbnf() };
  return {
    spec,
    fields: kind === 'vllm' ? { structured_outputs: forVllm() } : { grammar: grammar.toGbnf() },
    read(text) {
      requireFit(grammar, text);
      return spec.kind === 'schema' ? yamlSyntax.parse(text) : text;
    },
  };
}

function jsonConstraint(
  spec: ConstraintSpec & { kind: 'schema' },
  narrow: Grammar,
  kind: ServerKind,
): ServerConstraint {
  const schema = typeof spec.source === 'string' ? parseExactJson(spec.source) : spec.source;
  // llama.cpp's own reading of a schema skips what it cannot enforce, so it gets ours where that can be written.
  const gbnf = kind === 'llama.cpp' ? gbnfOf(narrow) : undefined;
  const standard = { response_format: { type: 'json_schema', json_schema: { name: 'answer', schema } } };
  const judge = new ValueJudge(writeExactJson(schema), spec.options);
  return {
    spec,
    fields: kind === 'ollama' ? { format: schema } : gbnf ? { grammar: gbnf } : standard,
    read(text) {
      let value: unknown;
      try {
        value = parseExactJson(text);
      } catch (error) {
        throw new MisfitError(text, `${messageOf(error)}.`);
      }
      if (narrow.accepts(text)) return value;
      // A server has its own layout and order of keys, which are no fault.
      const plain = readPlainValue(text);
      if (!plain) throw new MisfitError(text, 'it is nested too deeply.');
      const fault = judge.faultOf(plain);
      if (fault) throw new MisfitError(text, `${fault.pointer || 'the value'} ${fault.reason}.`);
      return value;
    },
  };
}

function gbnfOf(grammar: Grammar): string | undefined {
  try {
    return grammar.toGbnf();
  } catch (error) {
    if (error instanceof GrammarError) return undefined;
    throw error;
  }
}

function requireFit(grammar: Grammar, reply: string): void {
  if (grammar.accepts(reply)) return;
  const mismatch = findMismatch(grammar, reply);
  const before = reply.slice(0, mismatch?.from ?? 0).slice(-30);
  throw new MisfitError(
    reply,
    `${before && `after \`${before}\`, `}${mismatch?.message ?? 'it is no sentence of it.'}`,
  );
}
