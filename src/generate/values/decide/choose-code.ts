import { codesAmong } from '../../prompt/codes.ts';
import { namesCode } from '../../prompt/legend.ts';
import { logSum } from '../../sampling/odds.ts';
import type { CodedValue } from '../coded-values.ts';
import type { Cursor } from '../cursor.ts';
import { folded, isAbsent } from '../respell/index.ts';
import { holdsNumber } from '../respell/numbers.ts';
import { inputOf } from '../wish.ts';
import { noteOverruled, type Decision, type Subject } from './decision.ts';
import { ScalarSlot } from './scalar-slot.ts';

/** A meaning this likely is taken for what the model's own word falls under. */
const SURE = 0.9;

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
  const { place } = lead;
  const own = await draft.read(draftOffset, (text, state) => place.notation.readValue(text, state, place));
  const scalar = own.kind === 'scalar' ? own : undefined;
  const wanted = scalar?.text ?? '';
  const isWanted = (label: string): boolean => label === wanted || Number(label) === Number(wanted || NaN);
  if (scalar && (copiable.some(isWanted) || (mayBeAbsent && isAbsent(scalar)))) return undefined;

  const slot = new ScalarSlot(lead, ledger.releasedEnd);
  const reasoning = ledger.entries.flatMap(({ token }) => (token.phase === 'reasoning' ? token.id : []));
  const wholes = await scorer.scores(model, reasoning, isAlone ? '' : `${lead.text} `);
  const options = codes.flatMap(({ label, meaning, isString }, at) => {
    const cursor = slot.write(label, isString ? 'string' : 'word');
    return cursor && wholes ? { cursor, meaning, score: wholes[at].score } : [];
  });
  if (options.length === 0) return undefined;
  const scores = options.map(({ score }) => score);
  const { cursor, meaning, score } = options[job.start.sampler.drawAmong(scores)];
  const confidence = Math.exp(score - logSum(scores)) || 0;
  decision.value = { offset: lead.text.length, confidence };

  // What it copies may be a value that the list lacks, as JP or Japan among a few countries.
  const isListed = codes.some(({ label }) => isWanted(label));
  const isCopied = wanted !== '' && !isListed && (namesCode(input, wanted) || holdsNumber(input, wanted));
  const isOther =
    codesAmong([wanted]).length > 0 || (confidence < SURE && !folded(meaning).includes(folded(wanted)));
  if (isCopied && isOther) noteOverruled(decision, place, wanted);
  return { cursor, next: scalar?.length === undefined ? undefined : draftOffset + scalar.length };
}
