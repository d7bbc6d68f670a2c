import { LLAMA_COUNT_LIMIT } from '../../frontends/gbnf/llama-counts.ts';
import { childrenOf, type Expression, type Repeat, type Rule } from '../../ir/expression.ts';
import { rulesFrom } from '../../ir/rule-graph.ts';
import { WRITER_LIMITS, writerError } from '../errors.ts';
import { Names, stemOf } from './names.ts';
import {
  atom,
  choiceOf,
  groupOf,
  repetitionOf,
  ruleText,
  sequenceOf,
  textOf,
  type Phrase,
} from './phrase.ts';
import { printChars, printLiteral, printToken } from './terminals.ts';

/** A part that is used twice gets a rule if its text is longer than this, or llama.cpp makes more rules of it. */
const SHARED = { length: 28, weight: 8 };
/** A longer group gets a rule even if it is used once. */
const LONGEST_GROUP = 90;
/** A short run of one character reads better as text. */
const LONGEST_SPELLED_RUN = 3;

/** Lays out a grammar that is already within llama.cpp's rules, apart from the weight of its groups. */
export function print(root: Rule): string {
  return new Printer(root).print();
}

function countUses(rules: Rule[]): Map<Expression, number> {
  const uses = new Map<Expression, number>();
  const use = (node: Expression): unknown => uses.set(node, (uses.get(node) ?? 0) + 1);
  for (const { body } of rules) use(body);
  for (const node of uses.keys()) childrenOf(node).forEach(use);
  return uses;
}

class Printer {
  readonly #root: Rule;
  readonly #uses: Map<Expression, number>;
  readonly #names = new Names();
  /** Helpers are named after the `stem` of the rule that first uses them. */
  readonly #titles = new Map<Rule, { name: string; stem: string }>();
  readonly #phrases = new Map<Expression, Phrase>();
  readonly #hoisted = new Map<Phrase, Phrase>();
  readonly #listed = new Set<Rule>();
  #helpers: string[] = [];
  #stem = 'root';
  #length = 0;

  constructor(root: Rule) {
    const rules = [...rulesFrom(root)];
    this.#root = root;
    this.#uses = countUses(rules);
    // The grammar's own names are claimed before any helper's.
    for (const rule of rules) {
      const stem = rule === root ? 'root' : stemOf(rule.name);
      if (stem) this.#titles.set(rule, { name: this.#names.claim(stem), stem });
    }
  }

  print(): string {
    const lines: string[] = [];
    this.#listed.add(this.#root);
    for (const rule of this.#listed) {
      const { name, stem } = this.#titleOf(rule);
      [this.#stem, this.#helpers] = [stem, []];
      lines.push(this.#line(name, this.#compose(rule.body)), this.#helpers.reverse().join(''));
    }
    return lines.join('');
  }

  #titleOf(rule: Rule): { name: string; stem: string } {
    let title = this.#titles.get(rule);
    if (!title) this.#titles.set(rule, (title = { name: this.#names.claim(this.#stem), stem: this.#stem }));
    return title;
  }

  #line(name: string, body: Phrase): string {
    const line = ruleText(name, body);
    this.#length += line.length;
    if (this.#length > WRITER_LIMITS.exportLength) throw writerError('limit_export_length');
    return line;
  }

  /** Moves a phrase to a rule of its own. */
  #hoist(phrase: Phrase): Phrase {
    let reference = this.#hoisted.get(phrase);
    if (!reference) {
      const name = this.#names.claim(this.#stem);
      this.#helpers.push(this.#line(name, phrase));
      this.#hoisted.set(phrase, (reference = atom(name, 1)));
    }
    return reference;
  }

  #phraseOf(node: Expression): Phrase {
    let phrase = this.#phrases.get(node);
    if (phrase) return phrase;
    phrase = this.#compose(node);
    const isShared = node.kind !== 'reference' && (this.#uses.get(node) as number) > 1;
    if (isShared && (textOf(phrase).length > SHARED.length || phrase.weight > SHARED.weight)) {
      phrase = this.#hoist(phrase);
    }
    this.#phrases.set(node, phrase);
    return phrase;
  }

  #compose(node: Expression): Phrase {
    switch (node.kind) {
      case 'literal':
        return atom(printLiteral(node.text));
      case 'chars':
        return atom(printChars(node.set));
      case 'token':
        return atom(printToken(node));
      case 'reference':
        this.#listed.add(node.rule);
        return atom(this.#titleOf(node.rule).name, 1);
      case 'choice':
        return choiceOf(node.items.map((item) => this.#phraseOf(item)));
      case 'sequence':
        return sequenceOf(
          node.items
            .map((item) => this.#phraseOf(item))
            .map((item) => (item.form === 'choice' ? this.#enclose(item, 0) : item)),
        );
      case 'repeat':
        return this.#repeat(node);
      default:
        throw new TypeError(`GBNF has no ${node.kind}.`);
    }
  }

  #repeat({ item, min, max }: Repeat): Phrase {
    const phrase = this.#phraseOf(item);
    if (
      item.kind === 'chars' &&
      item.set[0] === item.set.at(-1) &&
      min === max &&
      max <= LONGEST_SPELLED_RUN
    ) {
      return sequenceOf(Array.from({ length: max }, () => phrase));
    }
    const copies = Math.max(1, max < Infinity ? max : min);
    return repetitionOf(phrase.form === 'atom' ? phrase : this.#enclose(phrase, copies), min, max);
  }

  #enclose(phrase: Phrase, copies: number): Phrase {
    const group = groupOf(phrase);
    const fits = textOf(group).length <= LONGEST_GROUP && group.weight * copies < LLAMA_COUNT_LIMIT;
    return fits ? group : this.#hoist(phrase);
  }
}
