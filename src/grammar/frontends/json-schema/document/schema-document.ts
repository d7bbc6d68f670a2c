import { parse, parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { GrammarError, locate, quote } from '../../../ir/diagnostic.ts';
import type { Span } from '../../../ir/expression.ts';
import { isStackOverflow, LIMITS } from '../../../ir/limits.ts';
import { parsesExactly, writeExactJson } from '../../documents/exact-json.ts';
import { nestsTooDeeply, type Json } from './json.ts';
import { findNonJson, isPlainObject } from './non-json.ts';
import { pointerOf, type Path } from './pointer.ts';

const membersOf = new WeakMap<Node, Map<unknown, Node | undefined>>();

/** Of a repeated key, the last counts, as it does for `JSON.parse`. */
function childOf(node: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return node?.children?.[key];
  if (!node?.children) return undefined;
  if (!membersOf.has(node))
    membersOf.set(node, new Map(node.children.map(({ children }) => [children?.[0].value, children?.[1]])));
  return membersOf.get(node)?.get(key);
}

/** One schema document. What `JSON.parse` loses (positions, the order of numeric keys, long numbers) is looked up on demand. */
export class SchemaDocument {
  /** Empty for the document being compiled. */
  readonly uri: string;
  /** The text that the user wrote; empty if they gave an object. */
  readonly text: string;
  readonly value: Json;
  readonly #json: string;
  #tree: Node | undefined;
  #isValueExact: boolean | undefined;

  constructor(input: unknown, uri: string) {
    this.uri = uri;
    this.text = typeof input === 'string' ? input : '';
    // A space stands in for a byte-order mark, so that offsets stay.
    const json = typeof input === 'string' ? input.replace(/^\ufeff/, ' ') : this.#serialise(input);
    this.#json = json;
    if (json.length > LIMITS.sourceLength) {
      throw this.#fault('limit_source', `is longer than the limit of ${LIMITS.sourceLength} characters.`);
    }
    if (nestsTooDeeply(json))
      throw this.#fault('limit_nesting', `nests deeper than the limit of ${LIMITS.nesting}.`);
    const stray = findNonJson(input);
    if (stray) {
      const pointer = pointerOf(stray.path);
      throw this.#fault('schema_invalid', `must be plain JSON, but #${pointer} is ${stray.what}.`, {
        pointer,
      });
    }
    try {
      this.value = JSON.parse(json) as Json;
    } catch {
      throw this.#syntaxFault(json);
    }
  }

  /** Whether `value` has all the digits, and the order of keys, that were written. */
  get isValueExact(): boolean {
    return (this.#isValueExact ??= parsesExactly(this.#json));
  }

  /** Of the keyword at `path`, or of the value where it has no key. */
  spanOf(path: Path): Span | undefined {
    const node = this.uri || !this.text ? undefined : this.#nodeAt(path);
    const shown = node?.parent?.type === 'property' ? node.parent.children?.[0] : node;
    return shown && { from: shown.offset, to: shown.offset + shown.length };
  }

  writtenKeys(path: Path): string[] | undefined {
    return this.#nodeAt(path)?.children?.map(({ children }) => children?.[0].value as string);
  }

  writtenNumber(path: Path): string | undefined {
    const node = this.#nodeAt(path);
    return node?.type === 'number' ? this.#json.slice(node.offset, node.offset + node.length) : undefined;
  }

  #nodeAt(path: Path): Node | undefined {
    this.#tree ??= parseTree(this.#json);
    return path.reduce(childOf, this.#tree);
  }

  #serialise(input: unknown): string {
    // A validator's own object would turn into JSON that constrains nothing.
    if (!isPlainObject(input) && typeof input !== 'boolean') {
      throw this.#fault(
        'schema_invalid',
        'must be a plain JSON Schema object, a boolean, or the JSON text of one.',
      );
    }
    try {
      return writeExactJson(input);
    } catch (error) {
      if (isStackOverflow(error))
        throw this.#fault(
          'schema_invalid',
          'cannot be written as JSON: it is circular, or nests too deeply.',
        );
      throw this.#fault(
        'schema_invalid',
        `cannot be written as JSON: ${(error as Error).message.split('\n')[0]}.`,
      );
    }
  }

  #syntaxFault(json: string): GrammarError {
    const errors: ParseError[] = [];
    parse(json, errors, { disallowComments: true });
    const [{ error, offset, length }] = errors;
    const before = json.slice(0, offset).trimEnd();
    if (before.endsWith(',') && /[\]}]/.test(json.charAt(offset))) {
      const span = { from: before.length - 1, to: before.length };
      return this.#fault('schema_syntax', 'is not JSON: no comma may follow the last item.', { span });
    }
    const cause = printParseErrorCode(error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    const place = length > 0 ? quote(json.slice(offset, offset + length)) : 'the end';
    return this.#fault('schema_syntax', `is not JSON: ${cause} at ${place}.`, {
      // The parser counts one character too many in a comment that is not closed.
      span: { from: offset, to: Math.min(offset + length, json.length) },
    });
  }

  #fault(
    code: string,
    predicate: string,
    { span, pointer }: { span?: Span; pointer?: string } = {},
  ): GrammarError {
    const message = `${this.uri ? `The document ${quote(this.uri)}` : 'The schema'} ${predicate}`;
    return new GrammarError(
      locate([{ severity: 'error', code, message, pointer, span: this.uri ? undefined : span }], this.text),
    );
  }
}
