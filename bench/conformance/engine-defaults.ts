import { parseTree, type Node } from 'jsonc-parser';
import { compile } from '../../src/generate/compile-reply.ts';
import { TextRecogniser } from '../../src/grammar/automata/text-recogniser.ts';
import { digitsOf, parseDecimal } from '../../src/grammar/frontends/json-schema/values/decimal.ts';
import { ruleSetOf } from '../../src/grammar/grammar.ts';
import { GrammarError, type SchemaOptions } from '../../src/grammar/index.ts';
import { attempt } from '../../src/grammar/ir/testing/refusal.ts';
import type { Corpora, SchemaCase } from '../corpora.ts';
import { runSuite, type Suite } from './suite.ts';
import { hasUndeclaredKey } from './undeclared-keys.ts';

const keyOf = (member: Node): string => (member.children as Node[])[0].value as string;
const valueOf = (member: Node): Node => (member.children as Node[])[1];

/** A key may be taken for the sake of a branch that the value does not fit, so a few other orders are tried. */
const MOST_RETRIES = 200;

/** Looks for a spelling of one value, with its keys in an order that the grammar takes. */
class Speller {
  readonly #recogniser: TextRecogniser;
  readonly #json: string;
  #retries = 0;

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
    const children = node.children ?? [];
    if (node.type === 'object') return this.#members(`${before}{`, children, `}${after}`);
    if (node.type === 'array') {
      let text: string | undefined = `${before}[`;
      for (const [index, item] of children.entries())
        text &&= this.#value(text, item, index < children.length - 1 ? ', ' : '');
      return text && this.#fitting(`${text}]${after}`);
    }
    return this.#spellings(node)
      .map((spelling) => before + spelling + after)
      .find((text) => this.#fitting(text));
  }

  #members(before: string, left: Node[], end: string): string | undefined {
    if (left.length === 0) return this.#fitting(before + end);
    for (const [index, member] of left.entries()) {
      const start = this.#fitting(`${before}${JSON.stringify(keyOf(member))}: `);
      const text = start && this.#value(start, valueOf(member), left.length > 1 ? ', ' : '');
      if (!text) continue;
      const whole = this.#members(text, left.toSpliced(index, 1), end);
      if (whole || ++this.#retries > MOST_RETRIES) return whole;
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

function fault({ schema, tests }: SchemaCase): string | undefined {
  const recogniserWith = (options: SchemaOptions): TextRecogniser =>
    new TextRecogniser(ruleSetOf(compile({ kind: 'schema', source: schema, options })));
  const lost = attempt(() => {
    const usual = recogniserWith({});
    const recogniserFor = (text: string): TextRecogniser =>
      hasUndeclaredKey(schema, text) ? recogniserWith({ extraProperties: 'allow' }) : usual;
    return tests.find(
      ({ valid, text }) => valid && !usual.accepts(text) && !new Speller(recogniserFor(text), text).succeeds,
    );
  });
  return lost instanceof GrammarError ? lost.message : lost && `cannot write ${lost.text.slice(0, 80)}`;
}

export function engineDefaultSuites(corpora: Corpora): Suite[] {
  const cases = corpora.schemas('maskbench.jsonl.gz').filter(({ tests }) => tests.some(({ valid }) => valid));
  const name = "maskbench, valid values written under the engine's defaults, undeclared keys aside";
  return [{ ...runSuite(name, cases, ({ id }) => id, fault), required: 0.99 }];
}
