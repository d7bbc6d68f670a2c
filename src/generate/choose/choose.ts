import type { Sequence } from '../../model/sequence.ts';
import type { ChooseResult } from '../../request/choose.ts';
import { EngineError } from '../../request/engine-error.ts';
import type { Choice, ParsedChooseRequest } from '../../request/parse/parse-choose.ts';
import { ModelReader, sharedLength } from '../decode/model-reader.ts';
import { wholeScores } from '../decode/whole-scores.ts';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { fullestThatFits, type Detail } from '../prompt/outline/write-outline.ts';
import { promptOf, promptTooLong, roomForNotes } from '../prompt/prompt.ts';
import { answerList } from '../prompt/show-schema.ts';
import { withSystemText } from '../prompt/system-text.ts';
import { logSum } from '../sampling/odds.ts';
import { Sampler } from '../sampling/sampler.ts';

/** As "B", "7" or "Q12" are. */
const CODE = /^[^\p{L}]*(?:[a-z]{1,2}[^\p{L}]*)?$/iu;

/** The reply closes the label, so one that starts another has no advantage. */
const answerOf = (json: string): string => `{"answer": ${json}}`;

/** Scores each label as a whole reply. */
export async function choose(
  { chat, choices, showChoices, sampler }: ParsedChooseRequest,
  format: ChatFormat,
  sequence: Sequence,
  signal: AbortSignal,
): Promise<ChooseResult> {
  const { contextSize } = sequence;
  const answers = standInsFor(choices).map(({ label, description }) => ({
    words: JSON.stringify(label),
    description,
  }));
  const write = (detail: Detail): string =>
    answers.length > detail.mostChoices ? '' : answerList('Answer in JSON', answers, answerOf, detail);
  const note = showChoices ? fullestThatFits(write, roomForNotes(format, contextSize)) : '';
  const { tokens } = promptOf(
    { ...chat, messages: withSystemText(chat.messages, note) },
    format,
    contextSize,
  );

  const replies = answers.map(({ words }) => format.encodeText(answerOf(words)));
  const length = tokens.length + Math.max(...replies.map((reply) => reply.length));
  if (length > contextSize) throw promptTooLong(length, contextSize);
  const opening = format.encodeText(answerOf('""'));
  const shared = Math.min(...replies.map((reply) => sharedLength(reply, opening)));
  const prompt = [...tokens, ...opening.slice(0, shared)];
  sequence.keepPrefixOf(chat.cachePrompt ? prompt : []);
  const labels = await wholeScores(
    new ModelReader(sequence, prompt, signal),
    [],
    replies.map((reply) => reply.slice(shared)),
    { areLabels: true },
  );

  const scores = labels.map(({ score }) => score);
  const total = logSum(scores);
  if (!Number.isFinite(total))
    throw new EngineError('inference_failed', 'The model gave no label any probability.');
  const chosen = new Sampler(sampler, new Map(), choices.length).drawAmong(scores);
  const byLabel = (valueOf: (index: number) => number): Record<string, number> =>
    Object.fromEntries(choices.map(({ label }, index) => [label, valueOf(index)]));
  return {
    choice: choices[chosen].label,
    probabilities: byLabel((index) => Math.exp(scores[index] - total)),
    logprobs: byLabel((index) => labels[index].logprob),
    usage: { promptTokens: tokens.length },
  };
}

/** A small model cannot look a code up in a list, so where all labels are codes it answers with their descriptions. */
function standInsFor(choices: Choice[]): Choice[] {
  const areCodes = choices.every(({ label, description }) => CODE.test(label) && description.trim() !== '');
  const areDistinct = new Set(choices.map(({ description }) => description)).size === choices.length;
  return areCodes && areDistinct
    ? choices.map(({ description }) => ({ label: description, description: '' }))
    : choices;
}
