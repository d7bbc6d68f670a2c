import type { Finding } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { Refusal } from '../regex/findings.ts';
import { COMMON } from './common.ts';
import { finding, type Unsupported } from './findings.ts';
import { scan, type Word } from './scanner.ts';

export interface Leaf {
  kind: 'name' | 'string' | 'range' | 'regex' | 'common' | 'token' | 'json';
  text: string;
  span: Span;
}

export type Syntax =
  | Leaf
  | { kind: 'choice' | 'sequence' | 'and'; items: Syntax[]; span: Span }
  | { kind: 'not'; item: Syntax; span: Span }
  | { kind: 'repeat'; item: Syntax; min: number; max: number; span: Span };

export interface Definition {
  name: string;
  /** Of the name. */
  span: Span;
  /** A lazy rule is a terminal too. */
  role: 'rule' | 'terminal' | 'lazy';
  body: Syntax;
}

export interface Parsed {
  definitions: Definition[];
  ignored: Syntax[];
  /** The JSON of each `%llguidance`. */
  options: Word[];
  /** The names on lines that a fault left unread. */
  unreadNames: Set<string>;
}

const OPERATORS = new Map([
  ['*', [0, Infinity]],
  ['+', [1, Infinity]],
  ['?', [0, 1]],
]);
const REFUSED_ATTRIBUTES = new Map<string, Unsupported>([
  ['stop', 'stop'],
  ['max_tokens', 'sampling'],
  ['temperature', 'sampling'],
]);

/** A fault ends the reading of its own definition, and is added to `findings`. */
export function parse(source: string, findings: Finding[]): Parsed {
  return new Parser(source, findings).parse();
}

class Parser {
  readonly #source: string;
  readonly #words: Word[];
  readonly #findings: Finding[];
  readonly #parsed: Parsed = { definitions: [], ignored: [], options: [], unreadNames: new Set() };
  #at = 0;

  constructor(source: string, findings: Finding[]) {
    this.#source = source;
    this.#words = scan(source);
    this.#findings = findings;
  }

  parse(): Parsed {
    while (this.#next.kind !== 'end' && this.#findings.length < LIMITS.diagnostics) {
      const start = this.#at;
      try {
        if (this.#next.kind === 'name') this.#definition();
        else if (this.#next.kind !== 'newline') this.#directive();
        if (!this.#atLineEnd) this.#expect('newline', 'the end of the line');
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.#findings.push(error.finding);
        this.#leaveUnread(start);
      }
      while (this.#next.kind === 'newline') this.#at++;
    }
    return this.#parsed;
  }

  /** Up to the next line that starts a definition or a directive. */
  #leaveUnread(start: number): void {
    const startsItem = (): boolean =>
      this.#words[this.#at - 1].kind === 'newline' &&
      /^(%i|%ll|[!?]*[\w-]+[ \t]*[:.[])/.test(this.#source.slice(this.#next.from, this.#next.from + 200));
    for (this.#at = start; this.#next.kind !== 'end' && (this.#at === start || !startsItem()); this.#at++)
      if (this.#next.kind === 'name') this.#parsed.unreadNames.add(this.#next.text.replace(/[!?]/g, ''));
  }

  get #next(): Word {
    return this.#words[this.#at];
  }

  get #atLineEnd(): boolean {
    return this.#next.kind === 'newline' || this.#next.kind === 'end';
  }

  #skip(text: string): boolean {
    return this.#next.text === text && ++this.#at > 0;
  }

  #unexpected(wanted: string, word = this.#next): never {
    throw new Refusal(finding('syntax_unexpected', word, word.text, wanted));
  }

  #expect(kind: Word['kind'], wanted: string): Word {
    return this.#next.kind === kind ? this.#words[this.#at++] : this.#unexpected(wanted);
  }

  #expectSign(sign: string, wanted = `\`${sign}\``): void {
    if (!this.#skip(sign)) this.#unexpected(wanted);
  }

  #since({ from }: Span): Span {
    return { from, to: Math.max(from, this.#words[this.#at - 1].to) };
  }

  #refuse(start: Span, what: Unsupported): never {
    const span = this.#since(start);
    throw new Refusal(finding('lark_unsupported', span, this.#source.slice(span.from, span.to), what));
  }

  #name(): Word {
    const word = this.#expect('name', 'a name');
    if (/[a-z]/.test(word.text) && /[A-Z]/.test(word.text))
      throw new Refusal(finding('syntax_name', word, word.text));
    return word;
  }

  #definition(): void {
    const head = this.#name();
    if (this.#skip('::')) this.#refuse(head, 'parameter');
    if (this.#skip('{')) this.#refuse(head, 'template');
    if (this.#skip('.')) {
      this.#skip('-');
      this.#expect('number', 'a priority');
      this.#refuse(head, 'priority');
    }
    const suffix = this.#skip('[') ? this.#attributes() : undefined;
    this.#expectSign(':');
    const body = this.#choice(0);
    // The marks `!` and `?` shape Lark's trees, and not its language.
    const name = head.text.replace(/[!?]/g, '');
    this.#parsed.definitions.push({
      name,
      span: this.#spanOf(head),
      role: suffix ? 'lazy' : /[a-z]/.test(name) ? 'rule' : 'terminal',
      body: suffix ? { kind: 'sequence', items: [body, ...suffix], span: body.span } : body,
    });
  }

  #spanOf({ from, to }: Word): Span {
    return { from, to };
  }

  /** If they make the rule lazy: what its text must end with. */
  #attributes(): Syntax[] | undefined {
    let suffix: Syntax[] | undefined;
    while (this.#next.text !== ']') {
      const key = this.#name();
      const refused = REFUSED_ATTRIBUTES.get(key.text);
      if (refused) this.#refuse(key, refused);
      if (key.text === 'lazy') suffix ??= [];
      else if (key.text === 'suffix' && !suffix?.length && this.#skip('=')) suffix = [this.#leaf()];
      else if (!/^(stop_)?capture$/.test(key.text))
        this.#unexpected('`lazy`, one `suffix=` or `capture`', key);
      else if (this.#skip('=')) this.#expect('string', 'a string');
      if (!this.#skip(',')) break;
    }
    this.#expectSign(']');
    return suffix;
  }

  #directive(): void {
    const word = this.#next;
    if (this.#skip('%ignore')) this.#parsed.ignored.push(this.#choice(0));
    else if (this.#skip('%llguidance')) this.#parsed.options.push(this.#json(word));
    else if (this.#skip('%import')) this.#import();
    else if (/^%\w/.test(word.text) && this.#skip(word.text)) this.#refuse(word, 'directive');
    else this.#unexpected('a rule such as `name: …`. A rule goes on only in a line that starts with `|`');
  }

  #json(directive: Word): Word {
    if (this.#next.kind !== 'json') throw new Refusal(finding('syntax_json', directive, directive.text));
    return this.#words[this.#at++];
  }

  #import(): void {
    const module = this.#name();
    const add = (terminal: Word, alias: Word): void => {
      if (module.text !== 'common' || !COMMON.has(terminal.text))
        throw new Refusal(
          finding('import_unknown', terminal, `${module.text}.${terminal.text}`, [...COMMON.keys()]),
        );
      const body: Leaf = { kind: 'common', text: terminal.text, span: this.#spanOf(terminal) };
      this.#parsed.definitions.push({ name: alias.text, span: this.#spanOf(alias), role: 'terminal', body });
    };
    if (this.#skip('.')) {
      const terminal = this.#name();
      return add(terminal, this.#skip('->') ? this.#name() : terminal);
    }
    this.#expectSign('(', '`.NAME` or `(NAME, …)`');
    do add(this.#next, this.#name());
    while (this.#skip(','));
    this.#expectSign(')');
  }

  #list(kind: 'choice' | 'sequence' | 'and', start: Span, items: Syntax[]): Syntax {
    return items.length === 1 ? items[0] : { kind, items, span: this.#since(start) };
  }

  #choice(depth: number): Syntax {
    const start = this.#next;
    if (depth > LIMITS.nesting) throw new Refusal(finding('limit_nesting', this.#words[this.#at - 1]));
    const options: Syntax[] = [];
    do {
      const first = this.#next;
      const conditions = [this.#sequence(depth)];
      while (this.#skip('&')) conditions.push(this.#sequence(depth));
      options.push(this.#list('and', first, conditions));
      if (this.#skip('->')) this.#name();
    } while (this.#skipBar());
    return this.#list('choice', start, options);
  }

  #skipBar(): boolean {
    let at = this.#at;
    while (this.#words[at].kind === 'newline') at++;
    if (this.#words[at].text !== '|') return false;
    if (at > this.#at + 1) this.#findings.push(finding('llguidance_comment', this.#words[at]));
    this.#at = at + 1;
    return true;
  }

  #sequence(depth: number): Syntax {
    const start = this.#next;
    const items: Syntax[] = [];
    while (!this.#atLineEnd && !/^([|&)\]]|->)$/.test(this.#next.text)) {
      const first = this.#next;
      const item = this.#atom(depth);
      const [min, max] = this.#counts() ?? [];
      items.push(
        min === undefined || max === undefined
          ? item
          : { kind: 'repeat', item, min, max, span: this.#since(first) },
      );
    }
    return this.#list('sequence', start, items);
  }

  #counts(): number[] | undefined {
    const start = this.#next;
    if (OPERATORS.has(start.text) && this.#skip(start.text)) return OPERATORS.get(start.text);
    const number = (): number => Number(this.#expect('number', 'a count').text);
    let min: number;
    let max: number;
    if (start.text === '~' && this.#words[this.#at + 1].kind === 'number' && this.#skip('~')) {
      min = number();
      max = this.#skip('..') ? number() : min;
    } else if (this.#skip('{')) {
      if (/name|string|regex/.test(this.#next.kind)) this.#refuse(this.#words[this.#at - 2], 'template');
      min = this.#next.text === ',' ? 0 : number();
      max = !this.#skip(',') ? min : this.#next.text === '}' ? Infinity : number();
      this.#expectSign('}');
    } else return undefined;
    const span = this.#since(start);
    const fault =
      min > max ? 'count_reversed' : (max < Infinity ? max : min) > LIMITS.count ? 'limit_count' : undefined;
    if (fault) throw new Refusal(finding(fault, span, this.#source.slice(span.from, span.to)));
    return [min, max];
  }

  #atom(depth: number): Syntax {
    const start = this.#next;
    const isNegated = this.#skip('~');
    const closer = this.#skip('(') ? ')' : this.#skip('[') ? ']' : undefined;
    let item = closer ? this.#choice(depth + 1) : this.#leaf();
    if (closer) this.#expectSign(closer, `\`${closer}\`, or a line that starts with \`|\``);
    if (closer === ']') item = { kind: 'repeat', item, min: 0, max: 1, span: this.#since(start) };
    return isNegated ? { kind: 'not', item, span: this.#since(start) } : item;
  }

  #leaf(): Leaf {
    const word = this.#next;
    if (this.#skip('%json')) {
      const json = this.#json(word);
      return { kind: 'json', text: json.text, span: this.#spanOf(json) };
    }
    if (/^[%@]\w/.test(word.text) && this.#skip(word.text))
      this.#refuse(
        word,
        word.text === '%if' ? 'parameter' : /^(@|%lark)/.test(word.text) ? 'grammar' : 'directive',
      );
    if (word.kind === 'name') this.#name();
    else if (word.kind === 'string' || word.kind === 'regex' || word.kind === 'token') this.#at++;
    else return this.#unexpected('a name, a "string" or a /regex/');
    if (this.#skip('::')) this.#refuse(word, 'parameter');
    const isRange = word.kind === 'string' && this.#skip('..') && this.#expect('string', 'a string');
    const span = this.#since(word);
    return { kind: isRange ? 'range' : word.kind, text: this.#source.slice(span.from, span.to), span };
  }
}
