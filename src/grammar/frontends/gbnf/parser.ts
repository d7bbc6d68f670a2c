import { ANY_CHAR } from '../../ir/char-set.ts';
import { childrenOf, NOTHING, type Expression, type Rule, type Span } from '../../ir/expression.ts';
import { isStackOverflow, LIMITS } from '../../ir/limits.ts';
import { readClass, readLiteral, swallowedClassIn } from './characters.ts';
import { Findings } from './findings.ts';
import { lex, type Lexeme } from './lexer.ts';

export interface Definition {
  rule: Rule;
  body: Expression;
  /** Of the name before `::=`. */
  span: Span;
}

export interface Parsed {
  /** In source order, duplicates included. The rules' own bodies are not set yet. */
  definitions: Definition[];
  /** The words in text that a syntax error left unread. They may define or use rules. */
  unreadNames: Set<string>;
  findings: Findings;
  /** The source is past a limit, and nothing of it was read. */
  isRefused?: boolean;
}

/** Stands for an unreadable item, so that one fault does not make its rule look dead as well. */
const PLACEHOLDER: Expression = { kind: 'chars', set: ANY_CHAR };
const SWALLOWED_RULE = /[\r\n][ \t]*[\w-]+[ \t]*::=/;
const OPERATORS: Record<string, [min: number, max: number]> = {
  '*': [0, Infinity],
  '+': [1, Infinity],
  '?': [0, 1],
};

/** Rule bodies and groups become a choice of sequences, however few items they have. */
export function parse(source: string, lexemes = lex(source)): Parsed {
  if (source.length > LIMITS.sourceLength) return refusal('limit_source');
  if (lexemes[lexemes.length - 1].span.to < source.length) return refusal('limit_size');
  if (lexemes.filter(({ kind }) => kind === 'define').length > LIMITS.rules) return refusal('limit_rules');
  try {
    return new Parser(lexemes).parse();
  } catch (error) {
    if (isStackOverflow(error)) return refusal('limit_nesting');
    throw error;
  }
}

function refusal(code: 'limit_source' | 'limit_size' | 'limit_rules' | 'limit_nesting'): Parsed {
  const findings = new Findings();
  findings.add(code, { from: 0, to: 0 });
  return { definitions: [], unreadNames: new Set(), findings, isRefused: true };
}

class Parser {
  readonly #lexemes: Lexeme[];
  readonly #findings = new Findings();
  readonly #rules = new Map<string, Rule>();
  /** How many groups and repetitions lie inside one another in each. */
  readonly #heights = new Map<Expression, number>();
  readonly #unreadNames = new Set<string>();
  #at = 0;

  constructor(lexemes: Lexeme[]) {
    this.#lexemes = lexemes;
  }

  parse(): Parsed {
    const definitions: Definition[] = [];
    while (this.#next.kind !== 'end') {
      if (this.#skip('newline')) continue;
      const name = this.#take();
      if (name.kind !== 'name') {
        this.#reportStrayLine(name);
        continue;
      }
      const rule = this.#rule(name.text);
      if (this.#next.kind === 'define') {
        this.#take();
        definitions.push({ rule, span: name.span, body: this.#choice(0) });
      } else {
        this.#findings.add('syntax_define_expected', name.span, name.text);
        if (this.#peek(1).kind === 'define') this.#skip('newline');
        // A mistyped `::=` still defines the rule, or each use of it would be reported too.
        if (this.#skip('define') || this.#skip('unknown')) {
          while (/^[:=]/.test(this.#next.text)) this.#take();
          definitions.push({ rule, span: name.span, body: this.#choice(0) });
        } else this.#skipLine(name.text);
      }
    }
    return { definitions, unreadNames: this.#unreadNames, findings: this.#findings };
  }

  get #next(): Lexeme {
    return this.#peek(0);
  }

  #peek(offset: number): Lexeme {
    return this.#lexemes[Math.min(this.#at + offset, this.#lexemes.length - 1)];
  }

  #take(): Lexeme {
    return this.#lexemes[this.#at++];
  }

  #skip(kind: Lexeme['kind']): boolean {
    if (this.#next.kind !== kind) return false;
    this.#at++;
    return true;
  }

  #leaveUnread(text: string): void {
    for (const [name] of text.matchAll(/[\w-]+/g)) this.#unreadNames.add(name);
  }

  #skipLine(start: string): void {
    this.#leaveUnread(start);
    while (this.#next.kind !== 'newline' && this.#next.kind !== 'end') this.#leaveUnread(this.#take().text);
  }

  get #atRule(): boolean {
    return this.#next.kind === 'name' && this.#peek(1).kind === 'define';
  }

  #reportStrayLine({ kind, span, text }: Lexeme): void {
    this.#findings.add(kind === 'unknown' ? 'syntax_unexpected' : 'syntax_rule_expected', span, text);
    this.#skipLine(text);
  }

  #rule(name: string): Rule {
    const rule = this.#rules.get(name) ?? { name, body: NOTHING };
    this.#rules.set(name, rule);
    return rule;
  }

  #choice(depth: number): Expression {
    const items: Expression[] = [];
    const { from } = this.#next.span;
    do {
      const before = this.#peek(-1);
      if (this.#skip('newline') && depth === 0) {
        if (this.#atRule) this.#findings.add('syntax_item_expected', before.span, before.text);
        if (this.#next.kind === 'bar') this.#findings.add('alternative_empty', this.#next.span, before.text);
      }
      items.push(this.#sequence(depth));
      if (this.#next.kind === 'newline' && this.#peek(1).kind === 'bar') {
        this.#take();
        this.#findings.add('llama_leading_bar', this.#next.span);
      }
    } while (this.#skip('bar'));
    return { kind: 'choice', items, span: { from, to: Math.max(from, this.#peek(-1).span.to) } };
  }

  #sequence(depth: number): Expression {
    const items: Expression[] = [];
    for (;;) {
      if (depth > 0) this.#skip('newline');
      const { kind, span, text } = this.#next;
      if (kind === 'end' || kind === 'newline' || kind === 'bar' || (kind === 'close' && depth > 0)) break;
      if (this.#atRule) {
        if (depth === 0 && this.#peek(-1).kind !== 'newline') {
          this.#findings.add('syntax_rule_runs_on', span, text);
        }
        break;
      }
      const lexeme = this.#take();
      items.push(kind === 'repeat' ? this.#repeat(items.pop(), lexeme) : this.#item(lexeme, depth));
    }
    // A copy has no spare capacity, which in a long list of words would be half the grammar's size.
    return { kind: 'sequence', items: items.slice() };
  }

  #item(lexeme: Lexeme, depth: number): Expression {
    const { kind, text, span } = lexeme;
    this.#reportOmission(lexeme);
    if (lexeme.omission && kind !== 'open') return PLACEHOLDER;
    if (kind !== 'unclosed' && SWALLOWED_RULE.test(text))
      this.#findings.add('literal_swallows_rule', span, text);
    else if (kind === 'class' && swallowedClassIn(text) > 0)
      this.#findings.add('class_swallows_class', span, text);
    switch (kind) {
      case 'name':
        return { kind: 'reference', rule: this.#rule(text), span };
      case 'literal':
        return readLiteral(text, span, this.#findings);
      case 'class':
        return readClass(text, span, this.#findings);
      case 'dot':
        return { kind: 'chars', set: ANY_CHAR, span };
      case 'token':
        return this.#token(lexeme);
      case 'open':
        return this.#group(lexeme, depth + 1);
      case 'unclosed':
        this.#leaveUnread(text);
        this.#findings.add('syntax_unclosed', span, text, text[0] === '"' ? '"' : ']');
        return PLACEHOLDER;
      default:
        this.#findings.add('syntax_unexpected', span, text);
        return PLACEHOLDER;
    }
  }

  #reportOmission({ kind, text, omission }: Lexeme): void {
    if (!omission) return;
    const { char, side, span } = omission;
    const isParenthesis = kind === 'open' || kind === 'close';
    const written = isParenthesis
      ? { opener: ')', closer: '(' }[side]
      : { opener: text.slice(1), closer: text.slice(0, -1) }[side];
    if (span.from === span.to) this.#findings.add('syntax_parenthesis_expected', span, char, written);
    else this.#findings.add(side === 'opener' ? 'syntax_unopened' : 'syntax_unclosed', span, written, char);
  }

  #token({ text, span }: Lexeme): Expression {
    const negated = text[0] === '!';
    const spelling = negated ? text.slice(1) : text;
    const isId = spelling.startsWith('<[');
    if (!spelling.endsWith('>')) this.#findings.add('syntax_unclosed', span, text, '>');
    else if (isId && !/^<\[\d+\]>$/.test(spelling)) this.#findings.add('syntax_token_id', span, text);
    return { kind: 'token', token: isId ? Number(spelling.slice(2, -2)) : spelling, negated, span };
  }

  #group(open: Lexeme, depth: number): Expression {
    if (depth > LIMITS.nesting) {
      this.#findings.add('limit_nesting', open.span);
      for (let unclosed = 1; unclosed > 0 && this.#next.kind !== 'end' && !this.#atRule;) {
        const { kind } = this.#take();
        unclosed += Number(kind === 'open') - Number(kind === 'close');
      }
      return PLACEHOLDER;
    }
    const body = this.#choice(depth);
    if (this.#next.kind === 'close') this.#reportOmission(this.#take());
    else this.#findings.add('syntax_unclosed', open.span, open.text, ')');
    return this.#nest({ ...body, span: { from: open.span.from, to: this.#peek(-1).span.to } });
  }

  #repeat(item: Expression | undefined, { text, span }: Lexeme): Expression {
    if (!item) this.#findings.add('syntax_nothing_to_repeat', span, text);
    const bounds = OPERATORS[text] ?? this.#count(text, span);
    if (!item || !bounds || item === PLACEHOLDER) return item ?? PLACEHOLDER;
    const [min, max] = bounds;
    return this.#nest({ kind: 'repeat', item, min, max, span: { from: item.span?.from ?? 0, to: span.to } });
  }

  #count(text: string, span: Span): [min: number, max: number] | undefined {
    const match = /^\{\s*(\d+)\s*(?:(,)\s*(\d+)?\s*)?\}$/.exec(text.replace(/#.*/g, ''));
    if (!match) return void this.#findings.add('syntax_count', span, text);
    const [, low, comma, high] = match;
    const [min, limit] = [Number(low), Number(high ?? low)];
    if (min > limit) return void this.#findings.add('count_reversed', span, text);
    if (limit > LIMITS.count) return void this.#findings.add('limit_count', span, text);
    return [min, comma && !high ? Infinity : limit];
  }

  /** Stacked operators nest without the parser recursing, so the limit is checked on the result too. */
  #nest(expression: Expression): Expression {
    const inner = childrenOf(expression).flatMap((child) =>
      child.kind === 'sequence' ? child.items : [child],
    );
    const height = 1 + inner.reduce((most, item) => Math.max(most, this.#heights.get(item) ?? 0), 0);
    this.#heights.set(expression, height);
    if (height <= LIMITS.nesting) return expression;
    this.#findings.add('limit_nesting', expression.span as Span);
    return PLACEHOLDER;
  }
}
