import { literal } from '../ir/build.ts';
import type { Expression, Literal } from '../ir/expression.ts';
import type { Shortest } from '../ir/shortest.ts';
import { sortInPlace } from './sort.ts';
import type { Term } from './terms/term.ts';
import type { TermPool } from './terms/term-pool.ts';

/** An option's entry, beside its terms. */
const OPTION_BYTES = 200;
const NOT_ASCII = /\P{ASCII}/u;

export interface RuleCompiler {
  readonly pool: TermPool;
  readonly shortest: Shortest;
  namesToken(text: string): boolean;
  termOf(expression: Expression): Term;
}

/** An option that starts with fixed text and goes on. */
export class Listed {
  readonly text: string;
  readonly option: Expression;
  /** Of the option in its menu, or of its rule in a chain. */
  readonly index: number;
  #rest: Term | undefined = undefined;

  constructor(text: string, option: Expression, index: number) {
    this.text = text;
    this.option = option;
    this.index = index;
  }

  /** What follows the text. */
  rest(compiler: RuleCompiler): Term {
    return (this.#rest ??= withoutOpening(compiler, this.option, this.text.length));
  }
}

/** Options in the order of their texts. */
export class Listing {
  readonly id: number;
  readonly options: readonly Listed[];
  readonly texts: string[] = [];

  /** Sorts `options` in place. */
  constructor(pool: TermPool, options: Listed[]) {
    pool.meter.hold(OPTION_BYTES * options.length, false);
    pool.meter.spend(0);
    this.id = pool.nextOfferId();
    this.options = sortInPlace(options, byText);
    for (let i = 0; i < options.length; i++) this.texts.push(options[i].text);
  }
}

const byText = (a: Listed, b: Listed): number => (a.text < b.text ? -1 : a.text > b.text ? 1 : 0);

/** The fixed text that an option starts with. Empty unless the option can go on a menu. */
export function openingOf(compiler: RuleCompiler, option: Expression): string {
  let first = option;
  while (first.kind === 'sequence' && first.items.length > 0) first = first.items[0];
  if (first === option || first.kind !== 'literal' || compiler.namesToken(first.text)) return '';
  if (compiler.shortest.of(option) === Infinity) return '';
  const end = first.text.search(NOT_ASCII);
  return end < 0 ? first.text : first.text.slice(0, end);
}

function withoutOpening(compiler: RuleCompiler, option: Expression, length: number): Term {
  if (option.kind !== 'sequence') return compiler.termOf(literal((option as Literal).text.slice(length)));
  const terms = [withoutOpening(compiler, option.items[0], length)];
  for (let i = 1; i < option.items.length; i++) terms.push(compiler.termOf(option.items[i]));
  return compiler.pool.sequence(terms);
}
