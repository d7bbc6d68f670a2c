import type { Binding } from '../automata/compile.ts';
import type { Term } from '../automata/terms/term.ts';
import type { TermPool } from '../automata/terms/term-pool.ts';
import { quote, type Finding } from '../ir/diagnostic.ts';
import type { TokenReference } from '../ir/expression.ts';
import { Role, type TokenTable } from '../vocabulary/token-table.ts';
import { BETWEEN_CHARACTERS } from '../vocabulary/utf8.ts';

/** Gives a grammar's token references their meaning in one vocabulary. */
export class VocabularyBinding implements Binding {
  /** Spellings that are not one token. */
  readonly unknown: Finding[] = [];
  /** References that match nothing, which is a fault only if the grammar cannot do without them. */
  readonly unusable: Finding[] = [];
  readonly #tokens: TokenTable;
  readonly #pool: TermPool;

  constructor(tokens: TokenTable, pool: TermPool) {
    this.#tokens = tokens;
    this.#pool = pool;
  }

  token({ token, negated, span }: TokenReference): Term {
    const written = quote(typeof token === 'number' ? `<[${token}]>` : token);
    const id = typeof token === 'number' ? token : this.#tokens.find(token);
    if (id === undefined) {
      const message = `${written} is not a single token of this model. To match the text, put it in double quotes.`;
      this.unknown.push({ severity: 'error', code: 'token_unknown', message, span });
      return this.#pool.nothing;
    }
    const role = this.#tokens.roles[id];
    if (role === Role.Text || role === Role.Control) return this.#reference(id, negated);
    if (negated) return this.#reference(-1, true);
    const cause = role === Role.End ? 'ends generation' : 'is not a token of this model';
    const message = `${written} ${cause}, so it never matches, and the grammar has no sentence without it.`;
    this.unusable.push({ severity: 'error', code: 'token_unusable', message, span });
    return this.#pool.nothing;
  }

  /** A literal that spells out a control token names it, so the token may stand for its spelling. */
  literal(text: string, tail: Term): Term {
    const pool = this.#pool;
    const items: Term[] = [];
    let done = 0;
    for (const { 0: spelling, index } of this.#tokens.findControls(text)) {
      const control = this.#reference(this.#tokens.controls.get(spelling) as number, false);
      items.push(pool.text(text.slice(done, index)), pool.or([pool.text(spelling), control]));
      done = index + spelling.length;
    }
    return pool.cat(pool.sequence(items), pool.text(text.slice(done), tail));
  }

  namesToken(text: string): boolean {
    return this.#tokens.spellsControl(text);
  }

  #reference(id: number, negated: boolean): Term {
    return this.#pool.token({ id, negated, utf8: BETWEEN_CHARACTERS });
  }
}
