import type { Term } from '../../automata/terms/term.ts';
import type { TermPool } from '../../automata/terms/term-pool.ts';
import { EMPTY, NOTHING, type Expression, type Rule } from '../../ir/expression.ts';
import { movesOf } from '../moves.ts';
import type { Builder } from './builder.ts';
import { minimalDfa, type DfaState } from './dfa.ts';

/** Any regular term, written through its automaton. Only a state that closes a cycle needs a rule. */
export function rightLinear(builder: Builder, pool: TermPool, term: Term, mostStates?: number): Expression {
  const start = minimalDfa(pool, term, mostStates);
  if (!start) return NOTHING;
  const written = new Map<DfaState, Expression>();
  const rules = new Map<DfaState, Rule>();
  const restAt = (state: DfaState): Expression => {
    if (!written.has(state)) {
      const rule = builder.declare('', state.accepts);
      rules.set(state, rule);
      written.set(state, builder.reference(rule));
    }
    return written.get(state) as Expression;
  };

  for (const state of targetsFirst(start)) {
    let loop = EMPTY;
    const exits = state.accepts ? [EMPTY] : [];
    for (const { set, target } of movesOf(state.edges)) {
      if (target === state) loop = builder.repeat(builder.chars(set), 0, Infinity);
      else exits.push(prepend(builder, builder.chars(set), restAt(target)));
    }
    const body = builder.sequence([loop, builder.choice(exits)]);
    const rule = rules.get(state);
    if (rule) rule.body = body;
    else written.set(state, body);
  }
  return restAt(start);
}

function* targetsFirst(start: DfaState): Generator<DfaState> {
  const seen = new Set([start]);
  const path = [{ state: start, next: 0 }];
  for (let visit = path.at(-1); visit; visit = path.at(-1)) {
    const target = visit.state.edges[visit.next++]?.target;
    if (!target) {
      path.pop();
      yield visit.state;
    } else if (!seen.has(target)) {
      seen.add(target);
      path.push({ state: target, next: 0 });
    }
  }
}

/** A chain of states that all read one class folds back into a count. */
function prepend(builder: Builder, head: Expression, rest: Expression): Expression {
  const [first, ...others] = rest.kind === 'sequence' ? rest.items : [rest];
  const { item, min, max } = first.kind === 'repeat' ? first : { item: first, min: 1, max: 1 };
  if (item !== head) return builder.sequence([head, rest]);
  return builder.sequence([builder.repeat(head, min + 1, max + 1), ...others]);
}
