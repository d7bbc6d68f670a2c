/** How a model marks its reasoning. */
export interface ReasoningStyle {
  open: string;
  close: string;
  /** What templates write between the block and the answer. */
  gap: string;
}

const STYLES: readonly ReasoningStyle[] = [
  { open: '<think>', close: '</think>', gap: '\n\n' },
  { open: '<|channel>thought', close: '<channel|>', gap: '' },
  { open: '[THINK]', close: '[/THINK]', gap: '' },
];

/** Some templates only open a block, and some only strip closed ones from earlier turns. */
export function reasoningStyleOf(template: string): ReasoningStyle | undefined {
  return STYLES.find(({ open, close }) => template.includes(open) || template.includes(close));
}

/** Where a prompt leaves the model: before a block that it may open, inside one, or past it. */
export type ReasoningPhase = 'before' | 'inside' | 'after';

/** For a prompt that a template did not write, and whose every marker is therefore meant. */
export function phaseAfter(prompt: string, { open, close }: ReasoningStyle): ReasoningPhase {
  if (prompt.lastIndexOf(open) > prompt.lastIndexOf(close)) return 'inside';
  return prompt.trimEnd().endsWith(close) ? 'after' : 'before';
}
