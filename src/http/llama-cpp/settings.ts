import type { GenerateRequest } from '../../request/request.ts';
import { defaultSamplerSettings } from '../../request/sampler-settings.ts';
import { wireNameOf } from '../request/wire-names.ts';
import { writeTrigger } from '../request/triggers.ts';

/** The settings that a request runs with, as llama.cpp reports them. */
export function settingsOf(request: GenerateRequest): object {
  const { maxTokens = -1, stop = [], ignoreEos = false, nProbs = 0, postSamplingProbs = false } = request;
  const sampler = Object.entries(defaultSamplerSettings).map(([name, usual]) => [
    wireNameOf(name),
    request[name as keyof GenerateRequest] ?? usual,
  ]);
  return {
    ...Object.fromEntries(sampler),
    n_predict: maxTokens,
    max_tokens: maxTokens,
    stop,
    ignore_eos: ignoreEos,
    n_probs: nProbs,
    post_sampling_probs: postSamplingProbs,
    logit_bias: request.logitBias ?? [],
    grammar: request.grammar ?? request.lark ?? '',
    grammar_lazy: request.triggers !== undefined,
    grammar_triggers: (request.triggers ?? []).map(writeTrigger),
    preserved_tokens: request.preservedTokens ?? [],
  };
}
