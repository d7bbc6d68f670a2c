import { grammarError, quote, type GrammarError } from '../../ir/diagnostic.ts';
import type { RuleSet } from '../../ir/rule-set.ts';
import { withinStack } from '../../ir/limits.ts';
import type { MaskCache } from '../mask-cache.ts';
import { Position } from '../position.ts';
import { Role, type TokenTable } from '../../vocabulary/token-table.ts';
import { checkOptions } from './check-options.ts';
import { canFit } from './fit.ts';
import { LazyPosition } from './lazy-position.ts';
import { readPattern, wordPattern, type Pattern } from './pattern.ts';
import { TriggerNfa } from './nfa.ts';
import { Replay } from './replay.ts';
import { Search } from './search.ts';
import type { MatcherOptions, Trigger } from './trigger.ts';
import { Watch } from './watch.ts';

/** Where an output starts. @throws {GrammarError} if a trigger is faulty, or the grammar cannot start with it. */
export function startOf(cache: MaskCache, ruleSet: RuleSet, options: MatcherOptions): Position {
  checkOptions(options);
  const { triggers = [] } = options;
  if (triggers.length === 0) return Position.start(cache, ruleSet);

  const table = cache.tokens;
  const grammar = Replay.start(cache, ruleSet);
  const nfa = new TriggerNfa();
  const tokenTriggers = new Map<number, boolean>();
  for (const trigger of triggers) {
    if (trigger.type === 'token') {
      const id = triggerToken(trigger.value, table);
      if (!grammar.after(id)) throw mismatchError(trigger);
      tokenTriggers.set(id, (trigger.atStart ?? false) && (tokenTriggers.get(id) ?? true));
    } else if (!withinStack(() => addTextTrigger(trigger, nfa, grammar, table))) throw mismatchError(trigger);
  }
  const tokens = { triggers: tokenTriggers, preserved: preservedControls(options, table) };
  return new LazyPosition({
    cache,
    ruleSet,
    watch: new Watch(cache, grammar, new Search(nfa), tokens),
  });
}

/** Returns whether the grammar can start with it. */
function addTextTrigger(
  { type, value, atStart }: Trigger & { value: string },
  nfa: TriggerNfa,
  grammar: Replay,
  table: TokenTable,
): boolean {
  const body = type === 'word' ? wordPattern(value) : readPattern(value);
  const pattern: Pattern =
    type === 'pattern_full' ? { kind: 'sequence', items: [body, { kind: 'end' }] } : body;
  const firstPlace = nfa.places.length;
  const { matchStart, groupStarts } = nfa.search(pattern, type !== 'pattern_full' && !atStart);
  const forgetsGroups = nfa.places.slice(firstPlace).some(({ kind }) => kind === 'forget');
  return (
    canFit(nfa, groupStarts, true, grammar, table) || canFit(nfa, [matchStart], forgetsGroups, grammar, table)
  );
}

function triggerToken(token: number | string, table: TokenTable): number {
  const id = typeof token === 'number' ? token : table.find(token);
  const role = id === undefined ? undefined : table.roles[id];
  if (id !== undefined && (role === Role.Text || role === Role.Control)) return id;
  const advice = typeof token === 'string' ? ' To wait for the text, use a `word` trigger.' : '';
  const cause =
    role === Role.End
      ? 'ends generation, so nothing can follow it.'
      : `is not a single token of this model.${advice}`;
  throw grammarError('trigger_token', `The trigger token ${quote(String(token))} ${cause}`);
}

/** Those that are listed, and those that a word spells out: it could not fire as the model writes it otherwise. */
function preservedControls(
  { triggers = [], preservedTokens = [] }: MatcherOptions,
  table: TokenTable,
): Set<number> {
  const spelt = triggers.flatMap((trigger) =>
    trigger.type === 'word' ? Array.from(table.findControls(trigger.value), ([spelling]) => spelling) : [],
  );
  const preserved = new Set<number>();
  for (const token of [...preservedTokens, ...spelt]) {
    const id = typeof token === 'number' ? token : table.controls.get(token);
    if (id === undefined) continue;
    if (!table.roles[id])
      throw grammarError('trigger_token', `The preserved token ${id} is not a token of this model.`);
    if (table.roles[id] === Role.Control) preserved.add(id);
  }
  return preserved;
}

function mismatchError({ type, value }: Trigger): GrammarError {
  const read =
    type === 'word' || type === 'token'
      ? 'the trigger itself'
      : 'the match, from its first non-empty group on';
  return grammarError(
    'trigger_mismatch',
    `The grammar cannot start with the ${type} trigger ${quote(String(value))}. When a trigger fires, the grammar first reads ${read}, so begin the grammar with that text.`,
  );
}
