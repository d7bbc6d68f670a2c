import { aBoolean } from '../../request/validate.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { OutputToken } from '../../request/result.ts';
import { generate } from '../reply/generate.ts';
import { logprobsOf, probsOf } from '../reply/probabilities.ts';
import { readAnswers } from '../request/answers.ts';
import { readPrompts } from '../request/prompt.ts';
import { readSharedFields } from '../request/shared-fields.ts';
import type { RouteRequest } from '../route.ts';
import { envelope, type ChoiceShape } from './envelope.ts';

const NAMES = { idPrefix: 'cmpl-', whole: 'text_completion', chunk: 'text_completion' };

export async function completions(call: RouteRequest): Promise<object> {
  const { body } = call;
  body.refuse('echo', 'the reply holds only the new text', false);
  body.refuse('suffix', 'the model only continues a text');
  const prompts = await readPrompts(call);
  const shared = await readSharedFields(call, 'max_tokens', body.pass('nProbs', 'logprobs'));
  const { requests, perPrompt } = readAnswers(
    call,
    prompts.map((completion) => ({ ...shared, completion })),
  );
  const shape = envelope(call, NAMES, requests.map(textChoice), perPrompt);
  return generate(call, requests, shape, body.get('stream', aBoolean) ?? false);
}

function textChoice({ nProbs, postSamplingProbs }: GenerateRequest): ChoiceShape {
  let offset = 0;
  function logprobs(tokens: OutputToken[] = []): object | null {
    if (nProbs === undefined) return null;
    return {
      tokens: tokens.map(({ text }) => text),
      token_logprobs: tokens.map(({ logprob }) => logprob),
      top_logprobs: tokens.map(({ top }) =>
        Object.fromEntries(top.map(({ text, logprob }) => [text, logprob])),
      ),
      text_offset: tokens.map(({ text }) => (offset += text.length) - text.length),
      // llama.cpp answers in the form that chat has, so its clients look here.
      content: (postSamplingProbs ? probsOf : logprobsOf)(tokens),
    };
  }
  return {
    whole: ({ result }) => ({
      text: result.text,
      logprobs: logprobs(result.tokens),
      finish_reason: result.finishReason,
    }),
    chunks: ({ text, tokens }) => [{ text, logprobs: logprobs(tokens) }],
    lastChunks: ({ result }) => [{ text: '', finish_reason: result.finishReason }],
  };
}
