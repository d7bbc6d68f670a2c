import type { Lexeme } from '../lexer.ts';
import { oddnessOfGroups } from './group-oddness.ts';
import { startsRule } from './survey.ts';

// Balances each rule by trying a missing parenthesis at each place, and keeping the least odd.

const MOST_IN_ONE_RULE = 8;
const MOST_PLACES = 3;
/** In items looked at: for one parenthesis, and for a source. Past either, fewer places are tried. */
const MOST_WORK_FOR_ONE = 200_000;
const MOST_WORK = 1_000_000;

/** A place for a parenthesis: before the item at `index`, at the offset `at`. */
interface Place {
  index: number;
  at: number;
}

function supplied(kind: 'open' | 'close', at: number): Lexeme {
  return { kind, text: kind === 'open' ? '(' : ')', span: { from: at, to: at } };
}

/** The first `)` that closes nothing, or else the last `(` that nothing closes, or else -1. */
function unmatchedIn(items: Lexeme[]): number {
  const open: number[] = [];
  for (const [index, { kind }] of items.entries()) {
    if (kind === 'open') open.push(index);
    else if (kind === 'close' && open.pop() === undefined) return index;
  }
  return open.at(-1) ?? -1;
}

/** Beside either neighbour, a space away from it, or on a blank line between them. */
function offsetsBetween(source: string, from: number, to: number, isLast: boolean): number[] {
  const gap = source.slice(from, to);
  const blankLine = /^.*\r?\n[ \t]*(?=[\r\n]| #|$)/.exec(gap)?.[0].length;
  const offsets = [0, gap[0] === ' ' && 1, blankLine];
  if (!isLast) offsets.push(gap.length, gap.endsWith(' ') && gap.length - 1);
  return [...new Set(offsets)].filter((offset) => typeof offset === 'number').map((offset) => from + offset);
}

class Balancer {
  readonly #source: string;
  #work = 0;

  constructor(source: string) {
    this.#source = source;
  }

  /** `rule` runs from `::=` up to the next rule's name, which is at the offset `end`. */
  balance(rule: Lexeme[], end: number): Lexeme[] {
    for (let count = 0; count < MOST_IN_ONE_RULE && unmatchedIn(rule) >= 0; count++) {
      const items = rule.filter(({ kind }) => kind !== 'newline');
      const unmatched = unmatchedIn(items);
      const kind = items[unmatched].kind === 'open' ? 'close' : 'open';
      const places = this.#likeliestPlaces(items, unmatched, kind, end);
      const [{ index, at }] = places;
      const lexeme = supplied(kind, at);
      const partner = items[unmatched].span;
      const isOnSameLine = !this.#breaksLine(Math.min(at, partner.from), Math.max(at, partner.from));
      lexeme.omission = {
        char: lexeme.text,
        side: kind === 'open' ? 'opener' : 'closer',
        places: places.map(({ at }) => at),
        span: isOnSameLine ? partner : lexeme.span,
      };
      const leadsItem = index < items.length && !this.#breaksLine(at, items[index].span.from);
      rule = rule.toSpliced(
        leadsItem ? rule.indexOf(items[index]) : rule.indexOf(items[index - 1]) + 1,
        0,
        lexeme,
      );
    }
    return rule;
  }

  #breaksLine(from: number, to: number): boolean {
    return /[\r\n]/.test(this.#source.slice(from, to));
  }

  #likeliestPlaces(items: Lexeme[], unmatched: number, kind: 'open' | 'close', end: number): Place[] {
    // The far end of the rule, and then outwards from the unmatched parenthesis.
    const indexes = [kind === 'open' ? 1 : items.length];
    const step = kind === 'open' ? -1 : 1;
    for (let index = unmatched + Math.max(step, 0); index > 1 && index < items.length; index += step)
      indexes.push(index);

    const scored: (Place & { oddness: number })[] = [];
    const limit = Math.min(this.#work + MOST_WORK_FOR_ONE, MOST_WORK);
    for (const index of indexes) {
      const [from, to] = [items[index - 1].span.to, items[index]?.span.from ?? end];
      if (this.#work > limit) return scored.length > 0 ? best(scored) : [{ index, at: from }];
      if (kind === 'open' && items[index].kind === 'repeat' && index > 1) continue;
      const tries = offsetsBetween(this.#source, from, to, index === items.length).map((at) => {
        this.#work += items.length + (end - items[0].span.from) / 20;
        return {
          index,
          at,
          oddness: oddnessOfGroups(this.#source, items.toSpliced(index, 0, supplied(kind, at)), end),
        };
      });
      scored.push(best(tries)[0]);
    }
    return best(scored);
  }
}

/** Those that are about as likely as the best, in order. */
function best<Scored extends { oddness: number }>(scored: Scored[]): Scored[] {
  const sorted = scored.toSorted((a, b) => a.oddness - b.oddness);
  return sorted.filter(({ oddness }) => oddness < sorted[0].oddness + 1.5).slice(0, MOST_PLACES);
}

export function balanceParentheses(source: string, lexemes: Lexeme[]): Lexeme[] {
  const balancer = new Balancer(source);
  const balanced: Lexeme[] = [];
  let start = 0;
  for (const [index, lexeme] of lexemes.entries()) {
    if (lexeme.kind !== 'end' && !startsRule(lexeme, lexemes[index + 1])) continue;
    const part = lexemes.slice(start, index);
    for (const item of start > 0 ? balancer.balance(part, lexeme.span.from) : part) balanced.push(item);
    balanced.push(lexeme);
    start = index + 1;
  }
  return balanced;
}
