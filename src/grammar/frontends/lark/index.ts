import { RegularJudge } from '../../automata/regular-judge.ts';
import { GrammarError, isError, locate, type Diagnostic, type Finding } from '../../ir/diagnostic.ts';
import type { Rule } from '../../ir/expression.ts';
import { LIMITS, withinStack } from '../../ir/limits.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import { Shortest } from '../../ir/shortest.ts';
import { Refusal } from '../regex/findings.ts';
import { finding, NOWHERE } from './findings.ts';
import { applyLexer } from './lexing/index.ts';
import { parse } from './parser.ts';
import { resolve } from './resolver.ts';
import type { Word } from './scanner.ts';

interface LarkReading {
  /** Absent when a diagnostic is an error. */
  ruleSet?: RuleSet;
  diagnostics: Diagnostic[];
}

/** Reads Lark as llguidance does. Never throws on bad input. */
export function readLark(source: string): LarkReading {
  const findings: Finding[] = [];
  let root: Rule | undefined;
  try {
    root = withinStack(() => read(source, findings));
  } catch (error) {
    if (error instanceof Refusal) findings.push(error.finding);
    else if (error instanceof GrammarError) findings.push(error.diagnostics[0]);
    else throw error;
  }
  const diagnostics = locate(findings, typeof source === 'string' ? source : '').slice(0, LIMITS.diagnostics);
  return root ? { ruleSet: { root, source }, diagnostics } : { diagnostics };
}

function read(source: string, findings: Finding[]): Rule | undefined {
  screen(source);
  const parsed = parse(source, findings);
  const options = optionsOf(parsed.options);
  const { start, ignored } = resolve(parsed, source, findings);
  if (findings.some(isError)) return undefined;
  const ignoring = ignored && {
    terminal: ignored,
    atStart: options.allow_initial_skip === true,
    once: options.ignore_once === true,
  };
  const root = applyLexer(start, ignoring, findings);
  const judge = new RegularJudge();
  const shortest = new Shortest(
    (opaque) => (judge.renewWork(), opaque.kind === 'token' ? 1 : judge.measure(opaque)),
  );
  shortest.add([root]);
  if (shortest.ofRule(root) < Infinity) return root;
  // What hides a terminal is then the likely cause.
  const hidden = findings.find(({ code }) => code === 'terminal_hidden');
  if (!hidden) throw new Refusal(finding('root_matches_nothing', start.body.span ?? NOWHERE));
  hidden.severity = 'error';
}

/** Refuses input that is not worth parsing. */
function screen(source: unknown): void {
  if (typeof source !== 'string')
    throw new Refusal(finding('source_not_text', NOWHERE, source === null ? 'null' : typeof source));
  if (source.length > LIMITS.items) throw new Refusal(finding('limit_source', NOWHERE));
  const other = /^[ \t\ufeff]*[\w-]+[ \t]*::=/m.exec(source) ?? /^\s*\{/.exec(source);
  if (!other) return;
  const span = { from: other.index, to: other.index + other[0].length };
  throw new Refusal(finding(other[0].endsWith('{') ? 'source_is_json' : 'source_is_gbnf', span));
}

function optionsOf(words: Word[]): Record<string, unknown> {
  const options: Record<string, unknown> = {};
  for (const word of words) {
    try {
      Object.assign(options, JSON.parse(word.text));
    } catch {
      throw new Refusal(finding('syntax_json', word, '%llguidance'));
    }
    if (options.allow_invalid_utf8)
      throw new Refusal(finding('lark_unsupported', word, 'allow_invalid_utf8', 'bytes'));
  }
  return options;
}
