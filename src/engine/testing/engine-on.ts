import { EngineClient } from '../engine-client.ts';
import type { Host } from '../host/host.ts';

/** An engine that has no model to go on with if this host ends. */
export const engineOn = (host: Host) =>
  new EngineClient(host, () => Promise.reject(new Error('It has ended.')));
