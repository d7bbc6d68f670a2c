import {
  CST,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  YAMLParseError,
  type ParsedNode,
  type Scalar,
  type YAMLError,
  type YAMLMap,
} from 'yaml';
import { GrammarError, locate, quote, type Finding } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS, withinStack } from '../../ir/limits.ts';
import { keysOf } from '../json-schema/document/pointer.ts';
import type { Document } from './document.ts';
import { composeDocuments } from './yaml-composer.ts';

/** A node that has been read. Aliases share one, so the work is linear however they multiply. */
interface Value {
  json: string;
  span?: Span;
  /** By key or index, each with the span that stands for it. */
  members?: Map<string, Member>;
}

interface Member {
  span?: Span;
  value: Value;
}

const JSON_NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
/** The parser takes far more time and memory for each than `JSON.parse` does. */
const MOST_TOKENS = 600_000;
const TOO_DEEP = `nests deeper than the limit of ${LIMITS.nesting}`;
const TOO_LONG = `longer than the limit of ${LIMITS.sourceLength} characters`;
/** YAML takes it for a letter, so text pasted from a web page would be read with other keys. */
const NO_BREAK_SPACE_AS_SYNTAX = /^(-|[^\s:]*:)?\u00a0/;
/** The parser's own words for these are addressed to programmers. */
const REWORDED: Record<string, string> = {
  MULTIPLE_DOCS: 'A second document starts here',
  RESOURCE_EXHAUSTION: 'It nests too deeply',
};

/**
 * `subject` starts each message, as in "The schema".
 * @throws {GrammarError}
 */
export function readYaml(text: string, subject: string): Document {
  const root = withinStack(() => new YamlReader(text, subject).read());
  return {
    text,
    json: root.json,
    spanOf(pointer) {
      let found: Member = { span: root.span, value: root };
      for (const key of keysOf(pointer)) {
        const member = found.value.members?.get(key);
        if (!member) break;
        found = member;
      }
      return found.span;
    },
  };
}

function spanOf(node: ParsedNode | null): Span | undefined {
  return node?.range && { from: node.range[0], to: node.range[1] };
}

class YamlReader {
  readonly #text: string;
  readonly #subject: string;
  /** An anchor has no value while its own node is being read. */
  readonly #anchors = new Map<string, Value | undefined>();
  /** The characters of JSON that aliases have added. */
  #repeated = 0;

  constructor(text: string, subject: string) {
    this.#text = text;
    this.#subject = subject;
  }

  read(): Value {
    if (this.#text.length > LIMITS.sourceLength) throw this.#fault('limit_source', `is ${TOO_LONG}`, null);
    const fence = /^\s*```/.exec(this.#text)?.[0].length;
    if (fence)
      throw this.#faultAt(
        'schema_syntax',
        'is inside a Markdown code fence. Remove its first and last lines',
        { from: fence - 3, to: fence },
      );
    const [{ contents, errors, warnings }, second] = composeDocuments(this.#syntaxTree(), this.#text.length);
    if (second) errors.push(new YAMLParseError([second.range[0], second.range[1]], 'MULTIPLE_DOCS', ''));
    const faults = [...errors, ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
    if (faults.length === 0) return this.#value(contents, 0);
    const findings = faults.slice(0, LIMITS.diagnostics).map((fault) => this.#syntaxFinding(fault));
    throw new GrammarError(locate(findings, this.#text));
  }

  /** Parsing takes no stack but composing does, so the limits are checked in between. */
  *#syntaxTree(): Generator<CST.Token> {
    const parser = new Parser();
    let count = 0;
    let previous = '';
    for (const token of new Lexer().lex(this.#text)) {
      if (previous === CST.SCALAR && parser.stack.at(-1)?.type !== 'block-scalar')
        this.#checkPlainScalar(token, parser.offset);
      previous = token;
      yield* parser.next(token);
      if (++count > MOST_TOKENS)
        throw this.#fault(
          'limit_size',
          `has more than the limit of ${MOST_TOKENS} YAML tokens. Give it as JSON`,
          null,
        );
      // The document and a scalar are on its stack too.
      if (parser.stack.length > LIMITS.nesting + 2) throw this.#fault('limit_nesting', TOO_DEEP, null);
    }
    yield* parser.end();
  }

  #checkPlainScalar(source: string, offset: number): void {
    const length = NO_BREAK_SPACE_AS_SYNTAX.exec(source)?.[0].length;
    if (!length) return;
    const predicate =
      'has a no-break space (U+00A0) here. Type a plain space, or quote the text if it is meant';
    throw this.#faultAt('schema_syntax', predicate, { from: offset + length - 1, to: offset + length });
  }

  #value(node: ParsedNode | null, depth: number): Value {
    if (!node) return { json: 'null' };
    if (depth > LIMITS.nesting) throw this.#fault('limit_nesting', TOO_DEEP, node);
    if (isAlias(node)) return this.#aliased(node.source, node);
    if (node.anchor) this.#anchors.set(node.anchor, undefined);
    const value: Value = { json: '', span: spanOf(node) };
    if (isMap(node)) {
      value.members = this.#members(node, depth + 1);
      const pairs = Array.from(value.members, ([key, { value }]) => `${JSON.stringify(key)}: ${value.json}`);
      value.json = `{${pairs.join(', ')}}`;
    } else if (isSeq(node)) {
      const items = node.items.map((item) => ({ span: spanOf(item), value: this.#value(item, depth + 1) }));
      value.members = new Map(items.map((item, index) => [`${index}`, item]));
      value.json = `[${items.map((item) => item.value.json).join(', ')}]`;
    } else value.json = this.#scalar(node);
    if (node.anchor) this.#anchors.set(node.anchor, value);
    return value;
  }

  #aliased(name: string, node: ParsedNode): Value {
    const value = this.#anchors.get(name);
    if (!value) {
      const cause = this.#anchors.has(name)
        ? 'holds itself. Use `$ref` for recursion'
        : 'has no anchor before it';
      throw this.#fault('schema_syntax', `has an alias, ${quote(`*${name}`)}, that ${cause}`, node);
    }
    this.#repeated += value.json.length;
    if (this.#repeated <= LIMITS.sourceLength) return value;
    throw this.#fault('limit_source', `has aliases that make it ${TOO_LONG}`, node);
  }

  #members({ items }: YAMLMap.Parsed, depth: number): Map<string, Member> {
    const members = new Map<string, Member>();
    const written = new Set<string>();
    for (const { key, value: node } of items) {
      if (!isScalar(key)) throw this.#fault('schema_syntax', 'has a key that is not text', key);
      const name = key.source;
      if (written.has(name)) throw this.#fault('schema_syntax', `repeats the key ${quote(name)}`, key);
      written.add(name);
      const value = this.#value(node, depth);
      if (name === '<<' && key.type === 'PLAIN') this.#merge(value, members, key);
      else members.set(name, { span: spanOf(key), value });
    }
    return members;
  }

  /** `<<: *base` adds the keys that the mapping lacks. */
  #merge(merged: Value, into: Map<string, Member>, key: ParsedNode): void {
    const isList = merged.json.startsWith('[');
    for (const base of isList ? Array.from(merged.members?.values() ?? [], ({ value }) => value) : [merged]) {
      if (!base.json.startsWith('{')) throw this.#fault('schema_syntax', 'merges what is not a mapping', key);
      for (const [name, member] of base.members ?? []) if (!into.has(name)) into.set(name, member);
    }
  }

  #scalar(node: Scalar.Parsed): string {
    const { value, source } = node;
    if (value === null || typeof value === 'string' || typeof value === 'boolean')
      return JSON.stringify(value);
    if (typeof value === 'bigint') return `${value}`;
    if (typeof value === 'number' && JSON_NUMBER.test(source)) return source;
    if (typeof value === 'number' && Number.isFinite(value)) return `${value}`;
    throw this.#fault('schema_invalid', `must be plain JSON data, which ${quote(source)} is not`, node);
  }

  #syntaxFinding({ code, message, pos: [from, to] }: YAMLError): Finding {
    const { length } = this.#text;
    return {
      severity: 'error',
      code: 'schema_syntax',
      message: `${this.#subject} is not valid YAML. ${REWORDED[code] ?? message}.`,
      span: { from: Math.min(from, length), to: Math.min(to, length) },
    };
  }

  #fault(code: string, predicate: string, node: ParsedNode | null): GrammarError {
    return this.#faultAt(code, predicate, spanOf(node));
  }

  #faultAt(code: string, predicate: string, span: Span | undefined): GrammarError {
    const message = `${this.#subject} ${predicate}.`;
    return new GrammarError(locate([{ severity: 'error', code, message, span }], this.#text));
  }
}
