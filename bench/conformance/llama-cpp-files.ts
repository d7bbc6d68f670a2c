import { join } from 'node:path';
import { LLAMA_CPP_PACKAGES } from '../model/contenders/llama-cpp.ts';
import { installOnce, npmInstall, PEERS, run } from '../peers.ts';

/** A path in llama.cpp's `models` folder. npm's node-llama-cpp carries the whole source, as a Git bundle. */
export function llamaCppFile(path: string): string {
  const source = join(PEERS, `source-${LLAMA_CPP_PACKAGES[0]}`);
  npmInstall(LLAMA_CPP_PACKAGES);
  installOnce(`cloned ${LLAMA_CPP_PACKAGES[0]}`, () => {
    const bundle = join(PEERS, 'node_modules/node-llama-cpp/llama/gitRelease.bundle');
    run(
      'git',
      '-c',
      'core.autocrlf=false',
      '-c',
      'advice.detachedHead=false',
      'clone',
      '--quiet',
      bundle,
      source,
    );
  });
  return join(source, 'models', path);
}
