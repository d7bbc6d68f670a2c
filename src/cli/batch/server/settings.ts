import { wireNameOf } from '../../../http/request/wire-names.ts';
import type { GenerateRequest } from '../../../request/request.ts';
import { defaultSamplerSettings } from '../../../request/sampler-settings.ts';
import { usageFailure } from '../../command/failure.ts';
import { PARAMETERS } from '../../run/parameters.ts';
import type { ServerKind } from '../options.ts';

const named = (...settings: string[]): Record<string, string> =>
  Object.fromEntries(settings.map((setting) => [setting, wireNameOf(setting)]));

const OPENAI = named(
  'maxTokens',
  'seed',
  'temperature',
  'topP',
  'presencePenalty',
  'frequencyPenalty',
  'stop',
);

/** The settings that each kind of server has, with its names for them. */
const WIRE_NAMES: Record<ServerKind, Record<string, string>> = {
  'llama.cpp': { ...OPENAI, ...named(...Object.keys(defaultSamplerSettings), 'logitBias', 'ignoreEos') },
  vllm: { ...OPENAI, ...named('topK', 'minP', 'ignoreEos'), repeatPenalty: 'repetition_penalty' },
  ollama: {
    ...OPENAI,
    ...named('topK', 'minP', 'typicalP', 'repeatPenalty', 'repeatLastN'),
    maxTokens: 'num_predict',
  },
  openai: OPENAI,
};

/** The sampling flags that were given, in the server's words. One that it lacks is refused. */
export function wireSettings(request: GenerateRequest, kind: ServerKind): Record<string, unknown> {
  const entries = PARAMETERS.flatMap(({ field, names }) => {
    const value = request[field];
    const isDefault = value === undefined || (value === -1 && (field === 'seed' || field === 'maxTokens'));
    if (isDefault || (field === 'thinking' && kind !== 'openai')) return [];
    if (!WIRE_NAMES[kind][field])
      throw usageFailure(`--${names[0]} cannot be sent to a server of the kind ${kind}.`);
    return [[WIRE_NAMES[kind][field], value]];
  });
  return Object.fromEntries(entries);
}
