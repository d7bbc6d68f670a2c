import type { IdentifiedCall, OutputToken } from '../../request/result.ts';
import { generate } from '../reply/generate.ts';
import { logprobsOf, probsOf } from '../reply/probabilities.ts';
import type { ReplyEnding } from '../reply/steps.ts';
import { readAnswers } from '../request/answers.ts';
import type { RouteRequest } from '../route.ts';
import { readChatRequest, type ChatRequest } from './chat-request.ts';
import { envelope, type ChoiceShape } from './envelope.ts';
import { InlineReasoning } from './inline-reasoning.ts';

const NAMES = { idPrefix: 'chatcmpl-', whole: 'chat.completion', chunk: 'chat.completion.chunk' };

export async function chatCompletions(call: RouteRequest): Promise<object> {
  const chat = await readChatRequest(call);
  const { requests, perPrompt } = readAnswers(call, [chat.request]);
  const choices = requests.map(() => chatChoice(chat));
  return generate(call, requests, envelope(call, NAMES, choices, perPrompt), chat.isStream);
}

function chatChoice({ request, reasoningFormat, isLegacy, isStream }: ChatRequest): ChoiceShape {
  const inline = ['none', 'deepseek-legacy'].includes(reasoningFormat) ? new InlineReasoning() : undefined;
  const contentOf = (reasoning: string, text: string): string => inline?.push(reasoning, text) ?? text;
  const closerOf = ({ result }: ReplyEnding): string =>
    (result.finishReason !== 'length' && inline?.close()) || '';
  const reasoningOf = (text: string): object =>
    text && reasoningFormat !== 'none' ? { reasoning_content: text } : {};
  const logprobs = (tokens: OutputToken[] = []): object | null =>
    request.nProbs === undefined
      ? null
      : { content: (request.postSamplingProbs ? probsOf : logprobsOf)(tokens) };
  const finishReasonOf = ({ result: { finishReason } }: ReplyEnding): string =>
    isLegacy && finishReason === 'tool_calls' ? 'function_call' : finishReason;

  function callFields(calls: IdentifiedCall[]): object {
    if (calls.length === 0) return {};
    const functions = calls.map(({ name, argumentsText }) => ({ name, arguments: argumentsText }));
    if (isLegacy) return { function_call: functions[0] };
    return {
      tool_calls: calls.map(({ id }, index) => ({
        ...(isStream && { index }),
        id,
        type: 'function',
        function: functions[index],
      })),
    };
  }

  const unsentRole = [{ delta: { role: 'assistant', content: '' } }];
  return {
    whole(ending) {
      const {
        result: { text, reasoning = '', tokens },
        calls,
      } = ending;
      const content = contentOf(reasoning, text) + closerOf(ending) || (calls.length > 0 ? null : '');
      return {
        message: {
          role: 'assistant',
          content,
          refusal: null,
          ...reasoningOf(reasoning),
          ...callFields(calls),
        },
        logprobs: logprobs(tokens),
        finish_reason: finishReasonOf(ending),
      };
    },
    chunks({ text, reasoning, tokens }) {
      const content = contentOf(reasoning, text);
      const delta = { ...(content && { content }), ...reasoningOf(reasoning) };
      return [...unsentRole.splice(0), { delta, logprobs: logprobs(tokens) }];
    },
    lastChunks(ending) {
      const content = closerOf(ending);
      const delta = { ...(content && { content }), ...callFields(ending.calls) };
      const rest = Object.keys(delta).length > 0 ? [{ delta }] : [];
      return [...unsentRole.splice(0), ...rest, { delta: {}, finish_reason: finishReasonOf(ending) }];
    },
  };
}
