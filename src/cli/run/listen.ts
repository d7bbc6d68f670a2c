import { messageOf } from '../../request/engine-error.ts';
import { Failure } from '../command/failure.ts';
import type { Terminal } from '../command/terminal.ts';
import { serve } from '../serve/index.ts';
import { readModelFile } from './model-file.ts';
import { openEngine } from './open-engine.ts';
import type { ModelOptions } from './options.ts';
import { settingsOfFlags } from './settings.ts';

interface ListenOptions extends ModelOptions {
  port?: number;
  host?: string;
  apiKey?: string;
  origin?: string[];
  alias?: string[];
  maxQueue?: number;
  maxBody?: number;
}

/** `bridle serve`: runs until it is interrupted. */
export async function listen(model: string, options: ListenOptions, terminal: Terminal): Promise<void> {
  const { port, host, apiKey, origin: origins, maxQueue, maxBody: maxBodyBytes } = options;
  // As in llama.cpp, one flag may give several.
  const aliases = options.alias?.flatMap((names) => names.split(',').flatMap((name) => name.trim() || []));
  const modelFile = await readModelFile(options.localAi, terminal);
  const defaults = { ...modelFile.settings, ...settingsOfFlags(options) };
  const engine = await openEngine(model, { ctxSize: modelFile.contextSize, ...options }, terminal);
  try {
    const server = await serve(engine, {
      port,
      host,
      apiKey,
      origins,
      maxQueue,
      maxBodyBytes,
      defaults,
      aliases,
    }).catch((error: NodeJS.ErrnoException) => {
      if (!error.syscall) throw error;
      throw new Failure(`error: Could not listen (${messageOf(error)}). Choose another --port or --host.`);
    });
    await new Promise<void>((resolve) => {
      terminal.once('SIGINT', resolve);
      terminal.once('SIGTERM', resolve);
      terminal.stdout.write(`Serving ${aliases?.[0] ?? engine.model.id} at ${server.url}\n`);
    });
    await server.close();
  } finally {
    await engine.dispose();
  }
}
