import type { Sequence } from '../../model/sequence.ts';
import type { ChooseResult } from '../../request/choose.ts';
import { EngineError } from '../../request/engine-error.ts';
import type { ParsedChooseRequest } from '../../request/parse/parse-choose.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import { ModelReader, sharedLength } from '../decode/model-reader.ts';
import { wholeScores, type WholeScore } from '../decode/whole-scores.ts';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { meaningsOf } from '../prompt/codes.ts';
import { fullestThatFits, type Detail } from '../prompt/outline/write-outline.ts';
import { promptOf, promptTooLong, roomForNotes } from '../prompt/prompt.ts';
import { answerList } from '../prompt/show-schema.ts';
import { withSystemText } from '../prompt/system-text.ts';
import { logSum } from '../sampling/odds.ts';
import { Sampler } from '../sampling/sampler.ts';
import { MeaningScorer } from './meaning-scores.ts';

interface Asking {
  format: ChatFormat;
  sequence: Sequence;
  signal: AbortSignal;
}

interface Scored {
  labels: WholeScore[];
  promptTokens: number;
}

/** The reply closes the label, so one that starts another has no advantage. */
const answerOf = (json: string): string => `{"answer": ${json}}`;

/** Scores each label as a whole reply. */
export async function choose(
  request: ParsedChooseRequest,
  format: ChatFormat,
  sequence: Sequence,
  signal: AbortSignal,
): Promise<ChooseResult> {
  const { chat, choices, showChoices, sampler } = request;
  const asking = { format, sequence, signal };
  const meanings = format.looksUpCodes && showChoices ? undefined : meaningsOf(choices);
  const { labels, promptTokens } = await (meanings
    ? scoreMeanings(chat, meanings, asking)
    : scoreLabels(request, asking));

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
    usage: { promptTokens },
  };
}

async function scoreLabels(
  { chat, choices, showChoices }: ParsedChooseRequest,
  { format, sequence, signal }: Asking,
): Promise<Scored> {
  const { contextSize } = sequence;
  const answers = choices.map(({ label, description }) => ({ words: JSON.stringify(label), description }));
  const write = (detail: Detail): string =>
    answers.length > detail.mostChoices ? '' : answerList('Answer in JSON', answers, answerOf, detail);
  const note = showChoices ? fullestThatFits(write, roomForNotes(format, contextSize)) : '';
  const messages = withSystemText(chat.messages, note);
  const { tokens } = promptOf({ ...chat, messages }, format, contextSize);

  const replies = answers.map(({ words }) => format.encodeText(answerOf(words)));
  requireRoom(tokens, replies, contextSize);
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
  return { labels, promptTokens: tokens.length };
}

async function scoreMeanings(
  chat: ParsedRequest,
  meanings: string[],
  { format, sequence, signal }: Asking,
): Promise<Scored> {
  const { tokens } = promptOf(chat, format, sequence.contextSize);
  const scorer = new MeaningScorer(format, meanings);
  requireRoom(tokens, scorer.repliesAfter(''), sequence.contextSize);
  await scorer.prepare(chat, '', sequence, signal);
  sequence.keepPrefixOf(chat.cachePrompt ? tokens : []);
  const labels = await scorer.scores(new ModelReader(sequence, tokens, signal), [], '');
  return { labels: labels as WholeScore[], promptTokens: tokens.length };
}

function requireRoom(prompt: number[], replies: number[][], contextSize: number): void {
  const length = prompt.length + Math.max(...replies.map((reply) => reply.length));
  if (length > contextSize) throw promptTooLong(length, contextSize);
}
