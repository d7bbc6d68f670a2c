const MAX_STEPS = 200;

interface Step<State> {
  state: State;
  /** Names a step that replaced the work at once, such as loading an example. Typing has none. */
  label?: string;
}

/** Immutable. Both stacks have the step next to the present last. */
export interface History<State> {
  past: Step<State>[];
  present: State;
  future: Step<State>[];
}

export function startHistory<State>(present: State): History<State> {
  return { past: [], present, future: [] };
}

export function advance<State>(
  { past, present }: History<State>,
  next: State,
  label?: string,
): History<State> {
  return { past: [...past, { state: present, label }].slice(-MAX_STEPS), present: next, future: [] };
}

export function undo<State>(history: History<State>): History<State> {
  const { past, present, future } = history;
  const step = past.at(-1);
  if (!step) return history;
  return { past: past.slice(0, -1), present: step.state, future: [...future, { ...step, state: present }] };
}

export function redo<State>(history: History<State>): History<State> {
  return reversed(undo(reversed(history)));
}

function reversed<State>({ past, present, future }: History<State>): History<State> {
  return { past: future, present, future: past };
}
