import * as v from 'valibot';
import type { Trigger } from '../../grammar/matcher/triggers/trigger.ts';
import { isRecord } from '../is-record.ts';
import type { ConstraintSpec, ToolRequest } from '../request.ts';
import { aBoolean, aToken, closedObject, oneOf, someText } from '../validate.ts';
import { field, invalidRequest, words } from '../wording.ts';

const atStart = v.optional(aBoolean);
const onToken = closedObject({ type: oneOf('token'), value: aToken, atStart });
const onText = closedObject({
  type: oneOf('word', 'token', 'pattern', 'pattern_full'),
  value: someText,
  atStart,
});

export const aTrigger: v.GenericSchema<Trigger> = v.lazy((given) =>
  isRecord(given) && given.type === 'token' ? onToken : onText,
);

/** For a request that has triggers. */
export function checkTriggerable(constraint: ConstraintSpec | undefined, { tools }: ToolRequest): void {
  if (tools.length > 0) {
    throw invalidRequest(
      words`${field('triggers')} cannot be used with ${field('tools')}: a ${field('toolChoice')} of "auto" already leaves prose free.`,
    );
  }
  if (!constraint) throw invalidRequest(words`${field('triggers')} need a constraint to start.`);
}
