import { isRecord } from '../../request/is-record.ts';
import { aBoolean } from '../../request/validate.ts';
import type { Completion, OutputToken } from '../../request/result.ts';
import { serverSentEvents } from '../reply/framing.ts';
import { generate, withDefaults, type ReplyShape } from '../reply/generate.ts';
import { logprobsOf, probsOf } from '../reply/probabilities.ts';
import type { ReplyEnding } from '../reply/steps.ts';
import { timingsOf } from '../reply/timings.ts';
import { readPrompt } from '../request/prompt.ts';
import { someStrings } from '../request/schemas.ts';
import { readSharedFields } from '../request/shared-fields.ts';
import type { RouteRequest } from '../route.ts';
import { settingsOf } from './settings.ts';

export async function completion(call: RouteRequest): Promise<object> {
  const { body, engine, defaults } = call;
  body.refuse('image_data', 'the model reads text only');
  const isStream = body.get('stream', aBoolean) ?? false;
  const wantsIds = body.get('return_tokens', aBoolean);
  const wantedFields = body.get('response_fields', someStrings) ?? [];
  const prompt = readPrompt(body);
  // The engine reports tokens only together with their probabilities.
  const request = {
    completion: prompt,
    ...(await readSharedFields(call, 'n_predict', wantsIds ? 0 : undefined)),
  };
  const grammarTriggers = body.get('grammar_triggers') ?? [];

  const output = (content: string, tokens: OutputToken[] = []): object => ({
    index: 0,
    id_slot: 0,
    content,
    tokens: wantsIds ? tokens.map(({ id }) => id) : [],
    ...(request.nProbs &&
      tokens.length > 0 && {
        completion_probabilities: (request.postSamplingProbs ? probsOf : logprobsOf)(tokens),
      }),
  });

  function summary(ending: ReplyEnding): object {
    const { result } = ending;
    const { promptTokens, outputTokens } = result.usage;
    const settings = settingsOf(withDefaults(request, defaults));
    return {
      stop: true,
      model: engine.model.id,
      prompt,
      tokens_predicted: outputTokens,
      tokens_evaluated: promptTokens,
      tokens_cached: ending.stats.cachedTokens,
      generation_settings: { ...settings, stream: isStream, grammar_triggers: grammarTriggers },
      has_new_line: result.text.includes('\n'),
      truncated: result.finishReason === 'length' && promptTokens + outputTokens >= engine.model.contextSize,
      stop_type: stopTypeOf(result),
      stopping_word: result.stopString ?? '',
      timings: timingsOf(ending),
    };
  }

  const shape: ReplyShape = {
    framing: serverSentEvents,
    whole: (ending) =>
      pick({ ...output(ending.result.text, ending.result.tokens), ...summary(ending) }, wantedFields),
    chunks: ({ text, tokens, stats }) => [
      { ...output(text, tokens), stop: false, tokens_predicted: stats.outputTokens },
    ],
    lastChunks: (ending) => [pick({ ...output(''), ...summary(ending) }, wantedFields)],
  };
  return generate(call, request, shape, isStream);
}

function stopTypeOf({ finishReason, stopString }: Completion): string {
  if (finishReason === 'length') return 'limit';
  return stopString === undefined ? 'eos' : 'word';
}

/** A path such as "generation_settings/seed" names a nested field. No paths means all fields. */
function pick(reply: object, paths: string[]): object {
  const valueAt = (path: string): unknown =>
    path.split('/').reduce<unknown>((value, key) => (isRecord(value) ? value[key] : undefined), reply);
  return paths.length === 0 ? reply : Object.fromEntries(paths.map((path) => [path, valueAt(path)]));
}
