import { namesCode } from '../../prompt/legend.ts';
import { logSum } from '../../sampling/odds.ts';
import type { CodedValue } from '../coded-values.ts';
import type { Cursor } from '../cursor.ts';
import { isAbsent } from '../respell/index.ts';
import { inputOf } from '../wish.ts';
import type { Decision, Subject } from './decision.ts';
import { ScalarSlot } from './scalar-slot.ts';

/**
 * Past the code whose meaning the model finds likeliest, with where the draft goes on. Undefined where the draft is
 * the better answer: a code that it copies from the input, or no value where there need be none.
 */
export async function chooseCode(
  decision: Decision,
  { lead, draftOffset }: Subject,
  { codes, scorer, isAlone }: CodedValue,
  mayBeAbsent: boolean,
): Promise<{ cursor: Cursor; next: number | undefined } | undefined> {
  const { job, model, ledger, draft } = decision;
  const input = inputOf(job);
  const named = codes.map(({ label }) => label).filter((label) => namesCode(input, label));
  // An input that names them all is giving the list, and not the answer.
  const copiable = named.length < codes.length ? named : [];
  let next: number | undefined;
  if (!isAlone || mayBeAbsent || copiable.length > 0) {
    const { place } = lead;
    const own = await draft.read(draftOffset, (text, state) => place.notation.readValue(text, state, place));
    if (own.kind === 'scalar' && (copiable.includes(own.text) || (mayBeAbsent && isAbsent(own))))
      return undefined;
    if (own.kind === 'scalar' && own.length !== undefined) next = draftOffset + own.length;
  }

  const slot = new ScalarSlot(lead, ledger.releasedEnd);
  const reasoning = ledger.entries.flatMap(({ token }) => (token.phase === 'reasoning' ? token.id : []));
  const wholes = await scorer.scores(model, reasoning, isAlone ? '' : `${lead.text} `);
  const options = codes.flatMap(({ label, isString }, at) => {
    const cursor = slot.write(label, isString ? 'string' : 'word');
    return cursor && wholes ? { cursor, score: wholes[at].score } : [];
  });
  if (options.length === 0) return undefined;
  const scores = options.map(({ score }) => score);
  const { cursor, score } = options[job.start.sampler.drawAmong(scores)];
  decision.value = { offset: lead.text.length, confidence: Math.exp(score - logSum(scores)) || 0 };
  return { cursor, next };
}
