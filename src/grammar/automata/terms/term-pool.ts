import { ANY_CHAR, charCount, intersect, unite, type CharSet } from '../../ir/char-set.ts';
import type { Expression, StateMachine } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { JSON_QUOTING, type Quoting } from '../../ir/quoting.ts';
import { listOf } from '../../ir/list-of.ts';
import { Meter } from '../meter.ts';
import { sortDistinct } from '../sort.ts';
import {
  byId,
  ListRange,
  TermKind,
  Term,
  Trait,
  type Callee,
  type Mark,
  type MenuRange,
  type TokenTest,
} from './term.ts';
import { TermTable } from './term-table.ts';

const { Nullable, Regular, Plain, Narrow, Unquoted } = Trait;
const ALL_TRAITS = Nullable | Regular | Plain | Narrow | Unquoted;
const WIDEST_NARROW_SET = 3;
const LISTED_BYTES = 50;
const TERM_BYTES = 260;
/** Lengths saturate here, so that they stay small integers. A `longest` this large means unbounded. */
export const UNBOUNDED = 2 ** 30 - 1;

export const isRunOfClass = ({ kind, items }: Term): boolean =>
  kind === TermKind.Repeat && items[0].kind === TermKind.Chars;

/** Makes terms. Its constructors simplify, which keeps the derivatives of any term finite in number. */
export class TermPool {
  readonly meter = new Meter();
  readonly nothing: Term;
  readonly empty: Term;
  readonly anyChar: Term;
  readonly anyText: Term;
  /** Regular expressions that have been compiled here. Formats and the like recur from grammar to grammar. */
  readonly compiled = new WeakMap<Expression, Term>();
  /** By character set: the ways to escape its members in a JSON string. */
  readonly escapes = new Map<Term, Term>();
  /** How many texts it has been given the spans of. Their terms seldom serve a later grammar. */
  spannedTexts = 0;
  readonly #machines = new Map<string, number>();
  readonly #regular = new TermTable(0);
  #irregular = new TermTable(1);
  #marks = new Map<Mark, Term[]>();
  readonly #ascii: (Term | undefined)[] = new Array(128);
  #offers = 0;

  constructor() {
    this.nothing = this.#combine(TermKind.Nothing, listOf(), Regular, UNBOUNDED, 0);
    this.nothing.live = false;
    this.empty = this.#combine(TermKind.Empty, listOf(), ALL_TRAITS, 0, 0);
    this.anyChar = this.chars(ANY_CHAR);
    this.anyText = this.repeat(this.anyChar, 0, Infinity);
  }

  /** Keeps only the regular terms, which belong to no one grammar. No other term may be used again. */
  forgetGrammars(): void {
    this.#irregular = new TermTable(1);
    this.#marks = new Map();
    this.meter.releaseUnshared();
  }

  chars(set: CharSet): Term {
    if (set.length === 0) return this.nothing;
    this.#regular.push(TermKind.Chars);
    for (let i = 0; i < set.length; i++) this.#regular.push(set[i]);
    const known = this.#regular.find();
    if (known) return known;
    const traits = Regular | Plain | Unquoted | (charCount(set) <= WIDEST_NARROW_SET ? Narrow : 0);
    const term = this.#add(TermKind.Chars, traits, 1, 1);
    term.payload = set;
    if (set.length === 2 && set[0] === set[1] && set[0] < 0x80) term.lead = set[0] | 0;
    this.meter.hold(12 * set.length, true);
    return term;
  }

  char(codePoint: number): Term {
    if (codePoint >= 128) return this.chars([codePoint, codePoint]);
    return (this.#ascii[codePoint] ??= this.chars([codePoint, codePoint]));
  }

  text(text: string, tail = this.empty): Term {
    let term = tail;
    for (let i = text.length - 1; i >= 0; i--) {
      if (i > 0 && (text.codePointAt(i - 1) as number) > 0xffff) i--;
      term = this.cat(this.char(text.codePointAt(i) as number), term);
      this.meter.spend(0);
    }
    return term;
  }

  cat(head: Term, tail: Term): Term {
    if (head === this.empty || tail === this.nothing) return tail;
    if (tail === this.empty || head === this.nothing) return head;
    const traits = head.traits & tail.traits;
    const known = this.#tableFor(traits).push(TermKind.Cat).push(head.id).push(tail.id).find();
    if (known) return known;
    const shortest = head.shortest + tail.shortest;
    const longest = head.longest + tail.longest;
    const term = this.#add(TermKind.Cat, traits, shortest, longest, listOf(head, tail));
    term.depth = Math.max(head.depth + 1, tail.depth);
    if (head.kind === TermKind.Chars) term.lead = head.lead;
    return term;
  }

  sequence(items: readonly Term[]): Term {
    let term = this.empty;
    for (let end = items.length; end > 0;) {
      const item = items[end - 1];
      let start = end - 1;
      // `x? x? x?` is how counts were written before GBNF had them.
      while (item.nullable && items[start - 1] === item) start--;
      term = this.cat(end - start > 1 ? this.repeat(item, 0, end - start) : item, term);
      end = start;
      this.meter.spend(0);
    }
    return term;
  }

  either(a: Term, b: Term): Term {
    if (a === this.nothing || a === b) return b;
    return b === this.nothing ? a : this.or(listOf(a, b));
  }

  or(options: readonly Term[]): Term {
    if (options.length === 1) return options[0];
    const items = this.#flatten(TermKind.Or, options, this.nothing);
    if (items.length < 2) return items.length === 0 ? this.nothing : items[0];
    let common = ALL_TRAITS;
    let some = 0;
    let shortest = UNBOUNDED;
    let longest = 0;
    let setCount = 0;
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      if (item.kind === TermKind.Chars) setCount++;
      common &= item.traits;
      some |= item.traits;
      shortest = Math.min(shortest, item.shortest);
      longest = Math.max(longest, item.longest);
    }
    if (setCount > 1) return this.#withSetsUnited(items);
    if (common & Regular && items.includes(this.anyText)) return this.anyText;
    return this.#combine(TermKind.Or, items, common | (some & Nullable), shortest, longest);
  }

  #withSetsUnited(options: readonly Term[]): Term {
    const sets = options
      .filter(({ kind }) => kind === TermKind.Chars)
      .map(({ payload }) => payload as CharSet);
    return this.or([...options.filter(({ kind }) => kind !== TermKind.Chars), this.chars(unite(sets))]);
  }

  and(conditions: readonly Term[]): Term {
    const items = this.#flatten(TermKind.And, conditions, this.anyText);
    if (items.length < 2) return items.length === 0 ? this.anyText : items[0];
    let common = ALL_TRAITS;
    let shortest = 0;
    let longest = UNBOUNDED;
    let runCount = 0;
    let boundCount = 0;
    for (let i = 0; i < items.length; i++) {
      const item = items[i];
      if (item.kind === TermKind.Not && items.includes(item.items[0])) return this.nothing;
      if (isRunOfClass(item)) runCount++;
      if (this.isLengthBound(item)) boundCount++;
      common &= item.traits;
      shortest = Math.max(shortest, item.shortest);
      longest = Math.min(longest, item.longest);
    }
    // A pattern such as `[a-z]+` and its length are one counter. Beside other conditions, searches need the length apart.
    if (runCount === items.length) return this.#commonRun(items);
    if (boundCount > 1) {
      const bound = this.#commonRun(items.filter((item) => this.isLengthBound(item)));
      return this.and([bound, ...items.filter((item) => !this.isLengthBound(item))]);
    }
    if (shortest > longest) return this.nothing;
    if (longest === 0) return common & Nullable ? this.empty : this.nothing;
    return this.#combine(TermKind.And, items, common & (Nullable | Regular), shortest, longest);
  }

  #commonRun(runs: readonly Term[]): Term {
    const min = Math.max(...runs.map(({ min }) => min));
    const max = Math.min(...runs.map(({ max }) => max));
    const set = runs.map(({ items }) => items[0].payload as CharSet).reduce(intersect);
    return min > max ? this.nothing : this.repeat(this.chars(set), min, max);
  }

  /** Whether a term asks only for a number of characters. */
  isLengthBound({ kind, items }: Term): boolean {
    return kind === TermKind.Repeat && items[0] === this.anyChar;
  }

  not(item: Term): Term {
    if (item.kind === TermKind.Not) return item.items[0];
    if (item === this.nothing) return this.anyText;
    if (item === this.anyText) return this.nothing;
    // Spelling out these two keeps a search for emptiness from counting its way to a far bound.
    if (item.kind === TermKind.And) return this.or(item.items.map((condition) => this.not(condition)));
    if (this.isLengthBound(item)) {
      const shorter = item.min > 0 ? this.repeat(this.anyChar, 0, item.min - 1) : this.nothing;
      return this.or([
        shorter,
        item.max < Infinity ? this.repeat(this.anyChar, item.max + 1, Infinity) : this.nothing,
      ]);
    }
    const traits = Regular | (item.nullable ? 0 : Nullable);
    return this.#combine(TermKind.Not, listOf(item), traits, item.nullable ? 1 : 0, UNBOUNDED);
  }

  repeat(item: Term, min: number, max: number): Term {
    if (max === 0 || item === this.empty) return this.empty;
    if (item === this.nothing) return min === 0 ? this.empty : item;
    if (item.nullable) min = 0;
    if (max === 1) return min === 1 || item.nullable ? item : this.or([this.empty, item]);
    // (x{0,a}){m,n} and (x{1,a}){m,n} skip no count, and one counter is cheaper than two.
    if (item.kind === TermKind.Repeat && item.min <= 1) {
      const most = max * item.max;
      if (most === Infinity || most <= LIMITS.count) return this.repeat(item.items[0], min * item.min, most);
    }

    const bound = max === Infinity ? -1 : max;
    const known = this.#tableFor(item.traits)
      .push(TermKind.Repeat)
      .push(item.id)
      .push(min)
      .push(bound)
      .find();
    if (known) return known;
    const traits = (item.traits & (Regular | Plain | Unquoted)) | (min === 0 ? Nullable : 0);
    const term = this.#add(
      TermKind.Repeat,
      traits,
      min * item.shortest,
      max * (item.longest || 1),
      listOf(item),
    );
    term.depth = item.depth + 1;
    term.min = min | 0;
    term.max = max;
    return term;
  }

  machine(machine: StateMachine, state: number): Term {
    if (!this.#machines.has(machine.key)) {
      this.#machines.set(machine.key, this.#machines.size);
      this.meter.hold(machine.text?.bytes ?? 0, true);
      if (machine.text) this.spannedTexts++;
    }
    const traits = Regular | (machine.accepts(state) ? Nullable : 0);
    const known = this.#regular
      .push(TermKind.Machine)
      .push(this.#machines.get(machine.key) as number)
      .push(state)
      .find();
    if (known) return known;
    const term = this.#add(TermKind.Machine, traits, traits & Nullable ? 0 : 1, UNBOUNDED);
    term.payload = machine;
    term.min = state | 0;
    return term;
  }

  /** `value` is what the rest of the string's value must fit. */
  quoted(value: Term, quoting: Quoting): Term {
    if (value === this.nothing) return value;
    if (value === this.empty) return this.char(0x22);
    return this.#inString(
      TermKind.Quoted,
      value,
      quoting,
      value.traits & (Regular | Plain),
      value.shortest + 1,
    );
  }

  /** `value` is not `empty`. */
  escaped(value: Term, quoting: Quoting): Term {
    // Where some characters have no escape, the value may need one of those.
    const kept = quoting === JSON_QUOTING ? Regular | Plain : Regular;
    return this.#inString(TermKind.Escaped, value, quoting, value.traits & kept, 2);
  }

  #inString(kind: TermKind, value: Term, quoting: Quoting, traits: number, shortest: number): Term {
    const known = this.#tableFor(traits).push(kind).push(value.id).push(quoting.id).find();
    if (known) return known;
    const term = this.#add(kind, traits, shortest, UNBOUNDED, listOf(value));
    term.depth = value.depth + 1;
    term.payload = quoting;
    return term;
  }

  /** A new call, equal to no other. The rule must match something. */
  call(callee: Callee, nullable: boolean): Term {
    this.#irregular.push(TermKind.Call).push(this.#irregular.nextId).find();
    const term = this.#add(TermKind.Call, Plain | (nullable ? Nullable : 0), 0, UNBOUNDED);
    term.payload = callee;
    return term;
  }

  nextOfferId(): number {
    return this.#offers++;
  }

  /** Any one of some ASCII texts. */
  listOf(given: readonly string[]): Term {
    const texts = [...new Set(given)].sort();
    const longest = texts.reduce((most, { length }) => Math.max(most, length), 0);
    this.meter.retain(LISTED_BYTES * texts.length, true);
    return this.list(new ListRange({ id: this.#regular.nextId, texts, longest }, 0, texts.length, 0));
  }

  list(range: ListRange): Term {
    const { first, end, read } = range;
    const { id, texts, longest } = range.list;
    const isNullable = texts[first].length === read;
    if (isNullable && end === first + 1) return this.empty;
    const known = this.#regular.push(TermKind.List).push(id).push(first).push(read).find();
    if (known) return known;
    const term = this.#add(
      TermKind.List,
      Regular | (isNullable ? Nullable : 0),
      isNullable ? 0 : 1,
      longest - read,
    );
    term.payload = range;
    term.live = true;
    return term;
  }

  /** Some option in the range is offered. */
  menu(range: MenuRange): Term {
    const { offer, first, read } = range;
    const known = this.#irregular.push(TermKind.Menu).push(offer.id).push(first).push(read).find();
    if (known) return known;
    const term = this.#add(TermKind.Menu, Plain, 1, UNBOUNDED);
    term.payload = range;
    return term;
  }

  mark(mark: Mark, isBeforeFreeString = false): Term {
    const terms = this.#marks.get(mark) ?? [];
    const flag = Number(isBeforeFreeString);
    if (terms[flag]) return terms[flag];
    this.#marks.set(mark, terms);
    this.#irregular.push(TermKind.Mark).push(this.#irregular.nextId).find();
    const term = this.#add(TermKind.Mark, Plain, 0, UNBOUNDED);
    term.payload = mark;
    term.min = flag;
    return (terms[flag] = term);
  }

  token(test: TokenTest): Term {
    const known = this.#irregular
      .push(TermKind.Token)
      .push(test.id)
      .push(Number(test.negated))
      .push(test.utf8)
      .find();
    if (known) return known;
    const term = this.#add(TermKind.Token, Plain, 0, UNBOUNDED);
    term.payload = test;
    return term;
  }

  /** The distinct operands of an associative operation, in a fixed order and without its identity. */
  #flatten(kind: TermKind, operands: readonly Term[], identity: Term): Term[] {
    const items = listOf<Term>();
    for (let i = 0; i < operands.length; i++) {
      const operand = operands[i];
      if (operand.kind === kind) for (let j = 0; j < operand.items.length; j++) items.push(operand.items[j]);
      else if (operand !== identity) items.push(operand);
    }
    this.meter.spend(items.length);
    return sortDistinct(items, byId);
  }

  #combine(kind: TermKind, items: Term[], traits: number, shortest: number, longest: number): Term {
    const table = this.#tableFor(traits).push(kind);
    for (let i = 0; i < items.length; i++) table.push(items[i].id);
    const known = table.find();
    if (known) return known;
    const term = this.#add(kind, traits, shortest, longest, items.slice());
    for (let i = 0; i < items.length; i++) term.depth = Math.max(term.depth, items[i].depth + 1);
    this.meter.hold(12 * items.length, term.regular);
    return term;
  }

  #tableFor(traits: number): TermTable {
    return traits & Regular ? this.#regular : this.#irregular;
  }

  /** Must not throw: the caller has yet to finish the term. */
  #add(kind: TermKind, traits: number, shortest: number, longest: number, items?: Term[]): Term {
    const table = this.#tableFor(traits);
    const term = new Term(table.nextId, kind, items);
    term.traits = traits;
    term.shortest = Math.min(shortest, UNBOUNDED) | 0;
    term.longest = Math.min(longest, UNBOUNDED) | 0;
    if (traits & Plain) term.live = true;
    table.add(term);
    this.meter.hold(TERM_BYTES, term.regular);
    return term;
  }
}
