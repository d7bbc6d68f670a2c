import { escapesOf } from '../../automata/terms/json-string.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';
import {
  codePointsOf,
  intersect,
  invert,
  LAST_CODE_POINT,
  rangesOf,
  type CharSet,
} from '../../ir/char-set.ts';
import { NOTHING, type Expression, type Rule } from '../../ir/expression.ts';
import type { Quoting } from '../../ir/quoting.ts';
import type { Builder } from './builder.ts';
import { rightLinear } from './right-linear.ts';

const ASCII: CharSet = [0, 0x7f];
const BEYOND_ASCII: CharSet = [0x80, LAST_CODE_POINT];
const MOST_NAMED_RANGES = 4;

/** Turns what a JSON string's value must fit into what its text must, with a rule for each character set. */
export class JsonSpelling {
  readonly #builder: Builder;
  readonly #pool: TermPool;
  readonly #quoting: Quoting;
  readonly #spelled = new Map<Expression, Expression>();
  readonly #wideEscapes = new Map<Expression, Expression>();
  readonly #unspelled: [value: Rule, text: Rule][] = [];

  constructor(builder: Builder, pool: TermPool, quoting: Quoting) {
    this.#quoting = quoting;
    this.#builder = builder;
    this.#pool = pool;
  }

  /** The rules that `value` reaches have their bodies. */
  quote(value: Expression): Expression {
    const mark = this.#builder.literal('"');
    const text = this.#spell(value);
    for (let pair = this.#unspelled.pop(); pair; pair = this.#unspelled.pop()) {
      pair[1].body = this.#spell(pair[0].body);
    }
    return this.#builder.sequence([mark, text, mark]);
  }

  #spell(value: Expression): Expression {
    let text = this.#spelled.get(value);
    if (!text) this.#spelled.set(value, (text = this.#translate(value)));
    return text;
  }

  #translate(value: Expression): Expression {
    const builder = this.#builder;
    switch (value.kind) {
      case 'chars':
        return this.#character(value.set);
      case 'literal':
        return builder.sequence(
          codePointsOf(value.text).map((char) => this.#spell(builder.chars([char, char]))),
        );
      case 'reference': {
        const rule = builder.declare(value.rule.name, builder.isNullable(value));
        this.#unspelled.push([value.rule, rule]);
        return builder.reference(rule);
      }
      default:
        return builder.map(value, (child) => this.#spell(child));
    }
  }

  #character(set: CharSet): Expression {
    const builder = this.#builder;
    const plain = builder.chars(intersect(set, this.#quoting.unescaped));
    const spellings = [
      plain,
      this.#escapes(intersect(set, ASCII)),
      this.#wideEscape(intersect(intersect(set, BEYOND_ASCII), this.#quoting.escaped)),
    ];
    return builder.define(nameOf(set), builder.choice(spellings));
  }

  /** These are most of a set's escapes, and sets that differ only in ASCII share them. */
  #wideEscape(set: CharSet): Expression {
    if (set.length === 0) return NOTHING;
    const key = this.#builder.chars(set);
    let escape = this.#wideEscapes.get(key);
    if (!escape)
      this.#wideEscapes.set(key, (escape = this.#builder.define('wide-escape', this.#escapes(set))));
    return escape;
  }

  #escapes(set: CharSet): Expression {
    const rest = rightLinear(this.#builder, this.#pool, escapesOf(this.#pool, set));
    return this.#builder.sequence([this.#builder.literal('\\'), rest]);
  }
}

/** Such as `char`, `char-a`, `char-0to9` and `char-not-a-x2F`. */
function nameOf(set: CharSet): string {
  const isNegated = set.at(-1) === LAST_CODE_POINT;
  const ranges = rangesOf(isNegated ? invert(set) : set);
  if (ranges.length === 0) return 'char';
  const word = (char: number): string =>
    /[a-z\d]/i.test(String.fromCodePoint(char))
      ? String.fromCodePoint(char)
      : `x${char.toString(16).toUpperCase()}`;
  const words = ranges.map(([from, to]) => (from === to ? word(from) : `${word(from)}to${word(to)}`));
  return `char-${isNegated ? 'not-' : ''}${ranges.length > MOST_NAMED_RANGES ? 'set' : words.join('-')}`;
}
