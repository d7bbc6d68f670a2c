import type { Sequence } from '../../model/sequence.ts';
import type { ChooseResult } from '../../request/choose.ts';
import { EngineError } from '../../request/engine-error.ts';
import type { ParsedChooseRequest } from '../../request/parse/parse-choose.ts';
import { ModelReader, sharedLength } from '../decode/model-reader.ts';
import { wholeScores } from '../decode/whole-scores.ts';
import type { ChatFormat } from '../prompt/chat-format.ts';
import { promptOf, promptTooLong } from '../prompt/prompt.ts';
import { withSystemText } from '../prompt/system-text.ts';
import { fullMask } from '../sampling/mask-bits.ts';
import { Sampler } from '../sampling/sampler.ts';

const OPENING = '{"answer":';

/** Scores each label as a whole reply. The reply closes the label, so one that starts another has no advantage. */
export async function choose(
  { chat, choices, showChoices, sampler }: ParsedChooseRequest,
  format: ChatFormat,
  sequence: Sequence,
  signal: AbortSignal,
): Promise<ChooseResult> {
  const { contextSize } = sequence;
  const texts = choices.map(({ label }) => `${OPENING} ${JSON.stringify(label)}}`);
  const note = `Answer in JSON, with the one of these that fits best:\n${texts.map((text, index) => `${text} ${choices[index].description}`.trim()).join('\n')}`;
  const isShown = showChoices && format.encodeText(note).length <= contextSize / 2;
  const { tokens } = promptOf(
    { ...chat, messages: withSystemText(chat.messages, isShown ? note : '') },
    format,
    contextSize,
  );
  const replies = texts.map((text) => format.encodeText(text));
  const shared = Math.min(...replies.map((reply) => sharedLength(reply, replies[0].slice(0, -1))));
  const longest = Math.max(...replies.map((reply) => reply.length));
  if (tokens.length + longest > contextSize) throw promptTooLong(tokens.length, contextSize);

  const prompt = [...tokens, ...replies[0].slice(0, shared)];
  sequence.keepPrefixOf(chat.cachePrompt ? prompt : []);
  const endings = replies.map((reply) => reply.slice(shared));
  const scores = await wholeScores(new ModelReader(sequence, prompt, signal), [], endings);

  const best = Math.max(...scores);
  if (!Number.isFinite(best))
    throw new EngineError('inference_failed', 'The model gave no label any probability.');
  const weights = scores.map((score) => Math.exp(score - best));
  const total = weights.reduce((sum, weight) => sum + weight);
  const chosen = new Sampler(sampler, new Map(), choices.length).sample(
    Float32Array.from(scores),
    fullMask(choices.length),
  );
  return {
    choice: choices[chosen].label,
    probabilities: Object.fromEntries(choices.map(({ label }, index) => [label, weights[index] / total])),
    logprobs: Object.fromEntries(choices.map(({ label }, index) => [label, scores[index]])),
    usage: { promptTokens: tokens.length },
  };
}
