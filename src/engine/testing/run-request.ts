import { parseRequest } from '../../request/parse/parse-request.ts';
import type { GenerateRequest } from '../../request/request.ts';
import type { DecodeEvent } from '../../request/result.ts';
import { ModelHost } from '../host/model-host.ts';
import { ScriptedRunner, scriptedModel } from './scripted-model.ts';

type Overrides = Parameters<typeof scriptedModel>[1];

/** Runs one request on a new host, with a model that wants to write `reply`. */
export async function runRequest(
  reply: ScriptedRunner['reply'],
  fields: GenerateRequest,
  overrides?: Overrides,
) {
  const runner = Object.assign(new ScriptedRunner(), { reply, contextSize: 4000 });
  const host = new ModelHost(scriptedModel(runner, overrides));
  const input = fields.messages || 'completion' in fields ? {} : { prompt: 'Hi' };
  const { request } = parseRequest({ ...input, temperature: 0, ...fields });
  const events: DecodeEvent[] = [];
  const result = await host.generate(request, new AbortController().signal, (event) => events.push(event));
  const deltasOf = (type: 'text' | 'reasoning') =>
    events.flatMap((event) => (event.type === type ? [event.text] : []));
  return { ...result, events, deltasOf, fed: runner.cache };
}
