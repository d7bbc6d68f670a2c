import { RegularJudge } from '../../automata/regular-judge.ts';
import {
  ANY_CHARACTER,
  choice,
  complement,
  intersection,
  optional,
  repeat,
  sequence,
} from '../../ir/build.ts';
import type { Finding } from '../../ir/diagnostic.ts';
import { EMPTY, NOTHING, type Expression, type Rule, type Span } from '../../ir/expression.ts';
import { nearestName } from '../nearest-name.ts';
import { Refusal } from '../regex/findings.ts';
import { COMMON } from './common.ts';
import { finding, NOWHERE } from './findings.ts';
import { readInlineJson } from './inline-json.ts';
import { readText, readToken } from './leaves.ts';
import { Effort, type Terminal } from './lexing/terminal.ts';
import type { Definition, Parsed, Syntax } from './parser.ts';

/** Rules whose leaves are all references to terminals. */
export interface Resolved {
  start: Rule;
  ignored: Terminal | undefined;
}

const SOME_TEXT = repeat(ANY_CHARACTER, 1);
/** Comparing each undefined name with each defined one is quadratic. */
const MOST_SUGGESTIONS = 20;

/** Gives meaning to what `start` and `%ignore` reach. As in llguidance, the rest need only parse. */
export function resolve(parsed: Parsed, source: string, findings: Finding[]): Resolved {
  return new Resolver(parsed, source, findings).resolve();
}

class Resolver {
  readonly #parsed: Parsed;
  readonly #source: string;
  readonly #findings: Finding[];
  readonly #judge = new RegularJudge();
  readonly #effort = new Effort();
  readonly #definitions = new Map<string, Definition>();
  readonly #rules = new Map<Definition, Rule>();
  /** Undefined while the terminal is being read. */
  readonly #texts = new Map<Definition, Expression | undefined>();
  /** By spelling. */
  readonly #terminals = new Map<string, Terminal>();

  constructor(parsed: Parsed, source: string, findings: Finding[]) {
    this.#parsed = parsed;
    this.#source = source;
    this.#findings = findings;
  }

  resolve(): Resolved {
    const { definitions, ignored, unreadNames } = this.#parsed;
    for (const definition of definitions) {
      const { name, span } = definition;
      if (this.#definitions.has(name)) this.#findings.push(finding('rule_duplicate', span, name));
      else this.#definitions.set(name, definition);
    }
    const first = this.#definitions.get('start');
    if (!first && !unreadNames.has('start'))
      this.#findings.push(finding('root_missing', definitions[0]?.span ?? NOWHERE));
    const start = {
      name: 'root',
      body: first ? this.#phrase({ kind: 'name', text: 'start', span: first.span }) : NOTHING,
    };
    // Reading a body adds the rules that it calls.
    for (const [{ body }, rule] of this.#rules) rule.body = this.#phrase(body);
    const skipped = this.#withoutEmpty(choice(ignored.map((syntax) => this.#text(syntax))));

    if (first && unreadNames.size === 0) {
      for (const definition of this.#definitions.values()) {
        const isUsed = this.#rules.has(definition) || this.#texts.has(definition);
        if (!isUsed) this.#findings.push(finding('rule_unused', definition.span, definition.name));
      }
    }
    const span = ignored[0]?.span;
    return {
      start,
      ignored: span && { name: '%ignore', role: 'ignored', body: skipped, lexed: skipped, span },
    };
  }

  /** A fault is recorded, and reading goes on around it. */
  #recording(read: () => Expression): Expression {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof Refusal) || error.finding.code === 'limit_lexer') throw error;
      this.#findings.push(error.finding);
      return ANY_CHARACTER;
    }
  }

  #lookUp(name: string, span: Span): Definition | undefined {
    const definition = this.#definitions.get(name);
    if (definition || this.#parsed.unreadNames.has(name)) return definition;
    const names = this.#findings.length < MOST_SUGGESTIONS ? [...this.#definitions.keys()] : [];
    const nearest = COMMON.has(name) ? `%import common.${name}` : nearestName(name, names);
    this.#findings.push(finding('rule_undefined', span, name, nearest));
  }

  #spellingOf({ span }: Syntax): string {
    return this.#source.slice(span.from, span.to);
  }

  /** A part of a rule. */
  #phrase(syntax: Syntax): Expression {
    switch (syntax.kind) {
      case 'choice':
        return choice(syntax.items.map((item) => this.#phrase(item)));
      case 'sequence':
        return sequence(syntax.items.map((item) => this.#phrase(item)));
      case 'repeat':
        return repeat(this.#phrase(syntax.item), syntax.min, syntax.max);
      case 'and':
        this.#findings.push(finding('terminal_needed', syntax.span));
        return choice(syntax.items.map((item) => this.#phrase(item)));
    }
    const definition = syntax.kind === 'name' ? this.#definitions.get(syntax.text) : undefined;
    if (definition?.role !== 'rule') return this.#recording(() => this.#use(syntax, definition));
    let rule = this.#rules.get(definition);
    if (!rule) this.#rules.set(definition, (rule = { name: definition.name, body: NOTHING }));
    return { kind: 'reference', rule, span: syntax.span };
  }

  /** The lexer reads no empty text, so a terminal that allows it is optional. */
  #use(syntax: Syntax, definition: Definition | undefined): Expression {
    const name = definition?.name ?? this.#spellingOf(syntax);
    let terminal = this.#terminals.get(name);
    if (!terminal || (syntax.kind === 'name' && !definition))
      this.#terminals.set(name, (terminal = this.#terminal(syntax, name, definition)));
    const { mayBeEmpty } = terminal;
    if (mayBeEmpty && terminal.body === NOTHING) return EMPTY;
    const use: Expression = { kind: 'reference', rule: terminal, span: syntax.span };
    return mayBeEmpty ? optional(use) : use;
  }

  #terminal(syntax: Syntax, name: string, definition?: Definition): Terminal {
    if (syntax.kind === 'json') return readInlineJson(syntax, this.#findings);
    if (syntax.kind === 'token') return { name, role: 'token', body: readToken(syntax), lexed: NOTHING };
    const texts = definition ? this.#textOf(definition, syntax.span) : this.#text(syntax);
    const body = this.#withoutEmpty(texts);
    const role = definition?.role === 'lazy' ? 'lazy' : 'greedy';
    if (role === 'lazy' && body !== texts)
      throw new Refusal(finding('lark_unsupported', syntax.span, name, 'emptyLazy'));
    return { name, role, body, lexed: body, isNamed: !!definition, mayBeEmpty: body !== texts };
  }

  #withoutEmpty(texts: Expression): Expression {
    this.#judge.renewWork();
    if (!this.#judge.matches(texts, '')) return texts;
    if (texts === EMPTY) return NOTHING;
    if (texts.kind === 'repeat') return repeat(this.#withoutEmpty(texts.item), 1, texts.max);
    return intersection([texts, SOME_TEXT]);
  }

  #textOf(definition: Definition, span: Span): Expression {
    if (!this.#texts.has(definition)) {
      this.#texts.set(definition, undefined);
      this.#texts.set(definition, this.#text(definition.body));
    }
    const texts = this.#texts.get(definition);
    if (!texts) throw new Refusal(finding('terminal_recursive', span, definition.name));
    return texts;
  }

  /** A part of a terminal: a regular expression, with other terminals written out. */
  #text(syntax: Syntax): Expression {
    if ('items' in syntax) {
      const items = syntax.items.map((item) => this.#text(item));
      return { choice, sequence, and: intersection }[syntax.kind](items);
    }
    if (syntax.kind === 'not') return complement(this.#text(syntax.item));
    if (syntax.kind === 'repeat') return repeat(this.#text(syntax.item), syntax.min, syntax.max);
    return this.#recording(() => {
      if (syntax.kind === 'name') {
        const definition = this.#lookUp(syntax.text, syntax.span);
        if (!definition) return ANY_CHARACTER;
        if (definition.role === 'terminal') return this.#textOf(definition, syntax.span);
      } else if (syntax.kind !== 'json' && syntax.kind !== 'token') return readText(syntax, this.#effort);
      throw new Refusal(finding('terminal_not_regular', syntax.span, syntax.text));
    });
  }
}
