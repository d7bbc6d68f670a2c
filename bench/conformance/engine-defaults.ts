import { parseTree, type Node } from 'jsonc-parser';
import { compile } from '../../src/generate/compile-reply.ts';
import { TextRecogniser } from '../../src/grammar/automata/text-recogniser.ts';
import { digitsOf, parseDecimal } from '../../src/grammar/frontends/json-schema/values/decimal.ts';
import { ruleSetOf } from '../../src/grammar/grammar.ts';
import { GrammarError, type SchemaOptions } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { Corpora, SchemaCase } from '../corpora.ts';
import { runSuite, type Suite } from './suite.ts';

const keyOf = (member: Node): string => (member.children as Node[])[0].value as string;
const valueOf = (member: Node): Node => (member.children as Node[])[1];

function* nodesOf(node: Node): Generator<Node> {
  yield node;
  for (const child of node.children ?? []) yield* nodesOf(child);
}

const membersIn = (json: string): Node[] =>
  [...nodesOf(parseTree(json) as Node)].filter(({ type }) => type === 'property');

/** Looks for a spelling of one value: it writes the first key that the grammar takes next, and never goes back. */
class Speller {
  readonly #recogniser: TextRecogniser;
  readonly #json: string;

  constructor(recogniser: TextRecogniser, json: string) {
    this.#recogniser = recogniser;
    this.#json = json;
  }

  get succeeds(): boolean {
    if (this.#recogniser.accepts(this.#json)) return true;
    const text = this.#value('', parseTree(this.#json) as Node, '');
    return text !== undefined && this.#recogniser.accepts(text);
  }

  #fitting(text: string): string | undefined {
    return this.#recogniser.accepts(text, 'start') ? text : undefined;
  }

  /** `before`, the value and `after`, if the grammar takes some spelling of the value there. */
  #value(before: string, node: Node, after: string): string | undefined {
    if (node.type === 'object' || node.type === 'array') {
      const [open, close] = node.type === 'object' ? '{}' : '[]';
      let text: string | undefined = before + open;
      const left = [...(node.children ?? [])];
      while (left.length > 0 && text !== undefined) {
        const separator = left.length > 1 ? ', ' : '';
        text =
          node.type === 'object'
            ? this.#member(text, left, separator)
            : this.#value(text, left.shift() as Node, separator);
      }
      return text && this.#fitting(text + close + after);
    }
    return this.#spellings(node)
      .map((spelling) => before + spelling + after)
      .find((text) => this.#fitting(text));
  }

  /** Takes the member that it writes out of `left`. */
  #member(before: string, left: Node[], after: string): string | undefined {
    for (const [index, member] of left.entries()) {
      const start = this.#fitting(`${before}${JSON.stringify(keyOf(member))}: `);
      const text = start && this.#value(start, valueOf(member), after);
      if (!text) continue;
      left.splice(index, 1);
      return text;
    }
  }

  #spellings({ type, value, offset, length }: Node): string[] {
    if (type !== 'number') return [JSON.stringify(value)];
    const written = this.#json.slice(offset, offset + length);
    const exact = parseDecimal(written);
    const [whole, fraction] = digitsOf(exact);
    return [`${exact.units < 0n ? '-' : ''}${whole}${fraction && '.'}${fraction}`, written];
  }
}

/** Whether the value has a key that no `properties` of the schema names. */
function hasUndeclaredKey(schema: string, json: string): boolean {
  const maps = membersIn(schema).filter((member) => keyOf(member) === 'properties');
  const declared = new Set(
    maps.map(valueOf).flatMap((map) => (map.type === 'object' ? (map.children ?? []).map(keyOf) : [])),
  );
  return membersIn(json).some((member) => !declared.has(keyOf(member)));
}

function fault({ schema, tests }: SchemaCase): string | undefined {
  const recogniserWith = (options: SchemaOptions): TextRecogniser =>
    new TextRecogniser(ruleSetOf(compile({ kind: 'schema', source: schema, options })));
  const lost = attempt(() => {
    const usual = recogniserWith({});
    const isAside = (text: string): boolean =>
      hasUndeclaredKey(schema, text) &&
      new Speller(recogniserWith({ extraProperties: 'allow' }), text).succeeds;
    return tests.find(({ valid, text }) => valid && !new Speller(usual, text).succeeds && !isAside(text));
  });
  return lost instanceof GrammarError ? lost.message : lost && `cannot write ${lost.text.slice(0, 80)}`;
}

export function engineDefaultSuites(corpora: Corpora): Suite[] {
  const cases = corpora.schemas('maskbench.jsonl.gz').filter(({ tests }) => tests.some(({ valid }) => valid));
  const name = "maskbench, valid values written under the engine's defaults, undeclared keys aside";
  return [{ ...runSuite(name, cases, ({ id }) => id, fault), required: 0.99 }];
}
