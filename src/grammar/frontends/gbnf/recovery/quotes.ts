import type { Span } from '../../../ir/expression.ts';
import { findCloser, scan, type Lexeme } from '../lexer.ts';
import {
  oddnessOf,
  oddnessOfComment,
  oddnessOfGap,
  oddnessOfName,
  OMISSION,
  spacingOf,
  type Spacing,
} from './oddness.ts';
import { spansLines, startsRule, type Survey } from './survey.ts';

// Finds the least odd reading of a source, as a shortest path through its offsets. A step is a lexeme. On a line
// that looks wrong when it is read alone, a step may also be a literal or class that lacks its opener or closer.

/** A reading of the source up to some offset. */
interface Path {
  oddness: number;
  /** How many parentheses are open. */
  depth: number;
  last?: Lexeme;
  before?: Path;
}

/** A line that may lack a quote or bracket. */
interface Suspect extends Span {
  spacing: Spacing;
}

const PAIRS = [
  { kind: 'literal', opener: '"', closer: '"' },
  { kind: 'class', opener: '[', closer: ']' },
] as const;
const SUSPICIOUS = 1.5;
/** A path that is this much odder than the best one is given up. */
const MARGIN = 3 * OMISSION;
/** A literal or class that lacks a character is longer than this only if it ends with its line. */
const LONGEST_GUESS = 200;
/** In characters looked at, where a step counts as `STEP_WORK` more. */
const MOST_WORK = 20_000_000;
const STEP_WORK = 40;
const CHARACTER = /\\(?:x\w{2}|u\w{4}|U\w{8}|.)|./gsu;

function suspectsIn(source: string, survey: Survey): Suspect[] {
  const suspects: Suspect[] = [];
  let [from, oddness] = [0, 0];
  for (const [index, lexeme] of survey.lexemes.entries()) {
    const previous: Lexeme | undefined = survey.lexemes[index - 1];
    if (previous?.kind === 'newline' || !previous) [from, oddness] = [lexeme.span.from, 0];
    oddness += oddnessOf(lexeme, previous, survey);
    if (!previous || previous.kind === 'newline' || (lexeme.kind !== 'newline' && lexeme.kind !== 'end'))
      continue;
    const to = lexeme.span.from;
    oddness += oddnessOfComment(source.slice(previous.span.to, to).trimStart());
    if (oddness >= SUSPICIOUS) suspects.push({ from, to, spacing: spacingOf(source.slice(from, to)) });
  }
  return suspects;
}

/**
 * Undefined if no line is suspect, or if the search would take too long. Where `source` is part of a grammar,
 * `known` surveys the whole.
 */
export function supplyQuotes(source: string, survey: Survey, known = survey): Lexeme[] | undefined {
  const suspects = suspectsIn(source, survey);
  return suspects.length > 0 ? new Search(source, known).run(suspects) : undefined;
}

class Search {
  readonly #source: string;
  readonly #survey: Survey;
  /** By the offset that they have reached: the best path for each depth. */
  readonly #paths = new Map<number, Path[]>([[0, [{ oddness: 0, depth: 0 }]]]);
  #work = 0;

  constructor(source: string, survey: Survey) {
    this.#source = source;
    this.#survey = survey;
  }

  run(suspects: Suspect[]): Lexeme[] | undefined {
    let [next, leastAtLineStart] = [0, 0];
    for (let at = 0; at <= this.#source.length; at++) {
      const paths = this.#paths.get(at);
      if (!paths) continue;
      if (this.#work > MOST_WORK) return undefined;
      this.#paths.delete(at);
      while (next < suspects.length && suspects[next].to < at) next++;
      const least = Math.min(...paths.map(({ oddness }) => oddness));
      if (/[\r\n]/.test(this.#source.charAt(at - 1))) leastAtLineStart = least;
      const alive = paths.filter(({ oddness, last }) => {
        // One that has jumped over lines has no rival here, so it is held against the start of this line.
        const hasJumped = last !== undefined && spansLines(last);
        return (
          oddness <= (hasJumped && this.#paths.size > 0 ? leastAtLineStart + 2 * MARGIN : least + MARGIN)
        );
      });
      if (alive.length > 0) this.#leave(at, alive, suspects[next]);
    }
    const lexemes: Lexeme[] = [];
    for (let path = this.#paths.get(Infinity)?.[0]; path?.last; path = path.before) lexemes.push(path.last);
    return lexemes.length > 0 ? lexemes.reverse() : undefined;
  }

  #leave(at: number, paths: Path[], nextSuspect: Suspect | undefined): void {
    const source = this.#source;
    let from = at;
    while (source[from] === ' ' || source[from] === '\t' || (from === 0 && source[0] === '\ufeff')) from++;
    const suspect = nextSuspect && nextSuspect.from <= from ? nextSuspect : undefined;
    const commentEnd = source[from] === '#' ? scan(source, from, true)[1] : from;
    const comment = source.slice(from, commentEnd);
    const [kind, to] = scan(source, commentEnd, false) as [Lexeme['kind'], number];
    this.#work += to - at;

    const steps = suspect ? [...this.#unopened(at, from), ...this.#unclosed(from)] : [];
    for (const step of steps) this.#take(paths, step, 0, suspect?.spacing);
    if (kind === 'unclosed' && steps.length > 0) return;
    const written: Lexeme = { kind, text: source.slice(commentEnd, to), span: { from: commentEnd, to } };
    if (!comment) return this.#take(paths, written, 0, suspect?.spacing);
    const followsItem = from === at && /\S/.test(source.charAt(at - 1));
    this.#take(paths, written, oddnessOfComment(comment) + Number(followsItem));
  }

  /** What would start between `at` and `from`, which are blanks, if an opener were there. */
  *#unopened(at: number, from: number): Generator<Lexeme> {
    const ahead = this.#source.slice(from, from + LONGEST_GUESS);
    for (const { kind, opener, closer } of PAIRS) {
      const length = findCloser(ahead, -1, closer, true);
      this.#work += length;
      if (ahead[length] !== closer) continue;
      for (let start = from; start >= Math.max(at, from - 8); start--) {
        const span = { from: start, to: from + length + 1 };
        const text = opener + this.#source.slice(span.from, span.to);
        yield { kind, text, span, omission: { char: opener, side: 'opener', places: [start], span } };
      }
    }
  }

  /** What starts at `from`, with its closer put at each place before the one that it now has. */
  *#unclosed(from: number): Generator<Lexeme> {
    const pair = PAIRS.find(({ opener }) => opener === this.#source[from]);
    if (!pair) return;
    const { kind, closer } = pair;
    const whole = this.#source.slice(from, findCloser(this.#source, from, closer, true));
    const ends = Array.from(whole.slice(0, LONGEST_GUESS).matchAll(CHARACTER), ({ index }) => index);
    for (const end of [...ends.slice(1), whole.length]) {
      const span = { from, to: from + end };
      const text = whole.slice(0, end) + closer;
      yield { kind, text, span, omission: { char: closer, side: 'closer', places: [span.to], span } };
    }
  }

  #take(paths: Path[], lexeme: Lexeme, extra: number, spacing?: Spacing): void {
    const { kind, text, span, omission } = lexeme;
    const key = kind === 'end' ? Infinity : span.to;
    const rivals = this.#paths.get(key) ?? [];
    this.#paths.set(key, rivals);
    for (const path of paths) {
      const { last } = path;
      this.#work += STEP_WORK + text.length;
      let oddness =
        path.oddness +
        extra +
        oddnessOfName(lexeme, last, this.#survey) +
        oddnessOf(lexeme, last, this.#survey);
      if (spacing && last && (omission || last.omission)) oddness += oddnessOfGap(last, lexeme, spacing);
      // Text that lacks its opener is an item, and no rule starts with one.
      if (omission && (!last || (last.kind === 'newline' && isRuleOver(path)))) oddness += OMISSION;
      const endsRule = kind === 'end' || (last !== undefined && startsRule(last, lexeme));
      let depth = path.depth + Number(kind === 'open') - Number(kind === 'close');
      if (endsRule || depth < 0) [oddness, depth] = [oddness + OMISSION * Math.abs(depth), 0];

      const repeatsNewline = kind === 'newline' && last?.kind === 'newline';
      const longer = repeatsNewline ? { ...path, oddness } : { oddness, depth, last: lexeme, before: path };
      const index = rivals.findIndex((rival) => rival.depth === depth);
      if (index < 0) rivals.push(longer);
      else if (oddness < rivals[index].oddness) rivals[index] = longer;
    }
  }
}

/** For a path that ends in a line break. */
function isRuleOver({ depth, before }: Path): boolean {
  return depth === 0 && before?.last?.kind !== 'bar' && before?.last?.kind !== 'define';
}
