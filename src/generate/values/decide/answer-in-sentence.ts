import type { ScalarReading } from '../notations/notation.ts';
import { folded, respellings } from '../respell/index.ts';
import { holdsNumber, numberSpellings } from '../respell/numbers.ts';
import { endsInDenial } from '../sentences.ts';
import { inputOf } from '../wish.ts';
import type { Decision, Subject } from './decision.ts';
import type { ScalarSlot } from './scalar-slot.ts';

/** Enough for a date with its weekday and its time. */
const MOST_WORDS = 8;
const VERDICT = /^(yes|no|true|false)[,.!:;]/i;
const LEADS_TO_ANSWER = /(?:[=:]|\b(?:is|are|was|were|equals))\s*$/;
const AROUND = /^[("'“‘*`]+|[)"'”’*`.,;:!?]+$/g;

interface Mention {
  text: string;
  /** The indexes of its first word and of the one after its last. */
  from: number;
  to: number;
}

/** Where the whole answer is one scalar and the model gives it in a sentence: that scalar, unless it is in doubt which. */
export async function answerInSentence(
  { draft, job }: Decision,
  { draftOffset }: Subject,
  slot: ScalarSlot,
  reading: ScalarReading,
): Promise<ScalarReading | undefined> {
  const scalar = (text: string): ScalarReading => ({
    kind: 'scalar',
    text,
    isQuoted: false,
    length: undefined,
  });
  const isSentence = reading.length !== undefined && /\S\s+\S+\s+\S|[,=]\s/.test(reading.text);
  if (!isSentence || !slot.isHeld || slot.fittingPart(reading.text) !== undefined) return undefined;
  const verdict = VERDICT.exec(reading.text)?.[1];
  if (verdict && (slot.write('true', 'word') ?? isValid(slot, verdict))) return scalar(verdict);

  // A first line may be only a step on the way, so the reply must have ended.
  const reply = reading.isQuoted
    ? reading.text
    : await draft.read(draftOffset, (text, state) => ({ open: undefined, cut: '', ended: text })[state]);
  const words = reply.split(/\s+/).filter(Boolean);
  const before = ({ from }: Mention): string => words.slice(0, from).join(' ');
  const mentions = mentionsIn(words, slot).filter((mention) => !endsInDenial(before(mention)));
  const input = inputOf(job);
  const isNew = ({ text }: Mention): boolean =>
    !holdsNumber(input, text) && !input.toLowerCase().includes(text.toLowerCase());
  const concludes = (mention: Mention): boolean =>
    mention.to >= words.length - 1 && LEADS_TO_ANSWER.test(before(mention));
  const [answer] =
    [mentions.filter(concludes), mentions.filter(isNew), mentions].find(
      (some) => new Set(some.map(({ text }) => folded(text))).size === 1,
    ) ?? [];
  return answer && scalar(answer.text);
}

/** The longest runs of words that spell a valid string, and every number where one is asked for, valid or not. */
function mentionsIn(words: readonly string[], slot: ScalarSlot): Mention[] {
  const { takesNumbers, takesStrings } = slot;
  const mentions: Mention[] = [];
  for (let from = 0; from < words.length; from = Math.max(from + 1, mentions.at(-1)?.to ?? 0)) {
    for (let to = Math.min(words.length, from + MOST_WORDS); to > from; to--) {
      const text = words.slice(from, to).join(' ').replace(AROUND, '');
      if (!(takesNumbers && numberSpellings(text).length > 0) && !(takesStrings && isValid(slot, text)))
        continue;
      mentions.push({ text, from, to });
      break;
    }
  }
  return mentions;
}

function isValid(slot: ScalarSlot, text: string): boolean {
  if (slot.wholes?.some((whole) => folded(whole.text) === folded(text))) return true;
  return [...respellings({ kind: 'scalar', text, isQuoted: true, length: undefined })].some(
    ({ as, texts }) => as === 'string' && texts.some((spelling) => slot.write(spelling, as)),
  );
}
