import { isRecord } from '../../request/is-record.ts';
import { aBoolean } from '../../request/validate.ts';
import type { Completion, OutputToken } from '../../request/result.ts';
import { serverSentEvents } from '../reply/framing.ts';
import { findingsOf, generate, withDefaults, type ReplyShape } from '../reply/generate.ts';
import { logprobsOf, probsOf } from '../reply/probabilities.ts';
import type { ReplyEnding } from '../reply/steps.ts';
import { timingsOf } from '../reply/timings.ts';
import { readAnswers } from '../request/answers.ts';
import { readPrompts } from '../request/prompt.ts';
import { someStrings } from '../request/schemas.ts';
import { readSharedFields } from '../request/shared-fields.ts';
import type { RouteRequest } from '../route.ts';
import { settingsOf } from './settings.ts';

export async function completion(call: RouteRequest): Promise<object> {
  const { body, engine, defaults, modelNames } = call;
  body.refuse('image_data', 'the model reads text only');
  const isStream = body.get('stream', aBoolean) ?? false;
  const wantsIds = body.get('return_tokens', aBoolean);
  const wantedFields = body.get('response_fields', someStrings) ?? [];
  const prompts = await readPrompts(call);
  // The engine reports tokens only together with their probabilities.
  const shared = await readSharedFields(call, 'n_predict', wantsIds ? 0 : undefined);
  const { requests } = readAnswers(
    call,
    prompts.map((prompt) => ({ ...shared, completion: prompt })),
  );
  const grammarTriggers = body.get('grammar_triggers') ?? [];

  const output = (index: number, content: string, tokens: OutputToken[] = []): object => ({
    index,
    id_slot: 0,
    content,
    tokens: wantsIds ? tokens.map(({ id }) => id) : [],
    ...(shared.nProbs &&
      tokens.length > 0 && {
        completion_probabilities: (shared.postSamplingProbs ? probsOf : logprobsOf)(tokens),
      }),
  });

  function summary(ending: ReplyEnding, index: number): object {
    const { result } = ending;
    const { promptTokens, outputTokens } = result.usage;
    const settings = settingsOf(withDefaults(requests[index], defaults));
    return {
      stop: true,
      model: modelNames[0],
      prompt: requests[index].completion,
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
    whole(endings) {
      const answers = endings.map((ending, index) => ({
        ...pick(
          { ...output(index, ending.result.text, ending.result.tokens), ...summary(ending, index) },
          wantedFields,
        ),
        ...findingsOf(ending),
      }));
      return answers.length === 1 ? answers[0] : answers;
    },
    chunks: ({ text, tokens, stats }, index) => [
      { ...output(index, text, tokens), stop: false, tokens_predicted: stats.outputTokens },
    ],
    lastChunks: (ending, index) => [pick({ ...output(index, ''), ...summary(ending, index) }, wantedFields)],
  };
  return generate(call, requests, shape, isStream);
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
