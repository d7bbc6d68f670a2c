import type { MatcherOptions, Trigger } from './trigger.ts';

const TYPES = ['word', 'token', 'pattern', 'pattern_full'];

const isToken = (value: unknown): boolean => typeof value === 'string' || Number.isInteger(value);

/** @throws {TypeError} */
export function checkOptions(options: MatcherOptions): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new TypeError("A Matcher's options are an object, such as { triggers }.");
  const { triggers = [], preservedTokens = [] } = options;
  if (!Array.isArray(triggers)) throw new TypeError('`triggers` must be an array.');
  for (const [index, trigger] of triggers.entries()) checkTrigger(trigger as Trigger, `triggers[${index}]`);
  if (!Array.isArray(preservedTokens) || !preservedTokens.every(isToken))
    throw new TypeError('`preservedTokens` must be an array of token ids and spellings.');
}

function checkTrigger(trigger: Trigger, name: string): void {
  if (!TYPES.includes(trigger?.type))
    throw new TypeError(`\`${name}.type\` must be one of ${TYPES.join(', ')}.`);
  const { type, value, atStart = false } = trigger;
  const isText = typeof value === 'string' && value !== '' && value.isWellFormed();
  if (!isText && !(type === 'token' && Number.isInteger(value))) {
    const orId = type === 'token' ? 'a token id or ' : '';
    throw new TypeError(`\`${name}.value\` must be ${orId}well-formed text that is not empty.`);
  }
  if (typeof atStart !== 'boolean') throw new TypeError(`\`${name}.atStart\` must be true or false.`);
}
