import { intersect } from '../../../ir/char-set.ts';
import type { Finding } from '../../../ir/diagnostic.ts';
import type { Rule } from '../../../ir/expression.ts';
import { Refusal } from '../../regex/findings.ts';
import { finding, NOWHERE, type Unsupported } from '../findings.ts';
import { splitByBrackets } from './brackets.ts';
import { Follows } from './follows.ts';
import { Lexer } from './lexer.ts';
import { mergeIntoPhases } from './phases.ts';
import { reshape } from './reshape.ts';
import { Overlap, Situations, type Situation } from './situations.ts';
import { Speller } from './speller.ts';
import { splitRules } from './split-rules.ts';
import { Effort, type Ignoring, type Terminal, type Use } from './terminal.ts';
import { Weaver } from './weaver.ts';

// llguidance reads with a lexer that takes all it can of the terminals that its parser offers, and never backs up.
// Our rules have no lexer, so this folder writes its effects into them. docs/lark.md has a worked example.

/** Rules are split by this many terminals, one more at a time, and then by all of them. */
const MOST_RIVALS = 3;

/** Plain rules with the sentences that llguidance would accept. @throws {Refusal} */
export function applyLexer(written: Rule, ignoring: Ignoring | undefined, findings: Finding[]): Rule {
  const effort = new Effort();
  const asWritten = new Follows(written, effort);
  const terminals = [...new Set(asWritten.uses.map(({ rule }) => rule))];
  const lexer = new Lexer(ignoring ? [...terminals, ignoring.terminal] : terminals, effort);
  if (ignoring) checkIgnoring(ignoring, asWritten, lexer);
  const speller = new Speller(lexer, ignoring, effort);

  const attempt = (start: Rule, follows: Follows, inside = new Set<Use>()): Rule | Overlap => {
    try {
      const isThorough = start !== written;
      const { all } = new Situations({ follows, lexer, speller, ignoring, effort, isThorough, inside });
      reportHidden(all, findings);
      return new Weaver(speller, mergeIntoPhases(all, effort), effort).weave(start, all[0]);
    } catch (error) {
      if (error instanceof Overlap) return error;
      throw error;
    }
  };

  // Most grammars need no more than this, and keep their shape.
  const quick = attempt(written, asWritten);
  if (!(quick instanceof Overlap)) return quick;
  const reshaped = reshape(written, effort);
  const follows = new Follows(reshaped, effort);
  let rivals: Terminal[] = [];
  let result = attempt(reshaped, follows);
  while (result instanceof Overlap) {
    if (rivals === terminals) throw result;
    const isNew = !rivals.includes(result.rival) && rivals.length < MOST_RIVALS;
    rivals = isNew ? [...rivals, result.rival] : terminals;
    const split = splitRules(reshaped, follows, rivals, effort);
    const { start = split, inside } = splitByBrackets(split, lexer) ?? {};
    result = attempt(start, new Follows(start, effort), inside);
  }
  return result;
}

function checkIgnoring({ terminal: ignored, once, atStart }: Ignoring, follows: Follows, lexer: Lexer): void {
  const terminals = follows.uses.map(({ rule }) => rule);
  const refuse = (what: Unsupported): never => {
    throw new Refusal(finding('lark_unsupported', ignored.span ?? NOWHERE, ignored.name, what));
  };
  if (terminals.some(({ role }) => role === 'json')) refuse('ignoreWithJson');
  const startsAlike = (terminal: Terminal): boolean =>
    intersect(lexer.firstOf(terminal), lexer.firstOf(ignored)).length > 0;
  if (once && terminals.some(startsAlike)) refuse('ignoreOnce');
  const atRisk = once ? terminals : atStart ? [] : follows.atStart.map((id) => terminals[id]);
  if (atRisk.some(({ mayBeEmpty }) => mayBeEmpty)) refuse('ignoreAfterEmpty');
}

function reportHidden(situations: Situation[], findings: Finding[]): void {
  const hidden = new Map<Use['span'], [Use, Terminal]>();
  const read = new Set<Use['span']>();
  for (const [use, { targets, hiddenBy }] of situations.flatMap(({ steps }) => [...steps])) {
    if (targets.some(Boolean)) read.add(use.span);
    else if (hiddenBy) hidden.set(use.span, [use, hiddenBy]);
  }
  for (const [span, [{ rule }, rival]] of hidden)
    if (span && !read.has(span)) findings.push(finding('terminal_hidden', span, rule.name, rival.name));
}
