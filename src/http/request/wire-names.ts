import { spellPath, type Field, type Path } from '../../request/wording.ts';

/** Most wire names are llama.cpp's, and the engine's are the same in camel case. */
export function wireNameOf(setting: string): string {
  return setting.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Where each field of the engine's request lies in one body. */
export class WireNames {
  readonly #paths = new Map<string, Path>();

  set(enginePath: Path, wirePath: Path): void {
    this.#paths.set(spellPath(enginePath), wirePath);
  }

  /** Whatever lies within a renamed field keeps its own keys. */
  pathOf(enginePath: Path): Path {
    for (let length = enginePath.length; length > 0; length--) {
      const start = this.#paths.get(spellPath(enginePath.slice(0, length)));
      if (start) return [...start, ...enginePath.slice(length)];
    }
    return enginePath;
  }

  nameOf({ path }: Field): string {
    // No body can set this one.
    return path[0] === 'contextSize' ? "the server's context size" : `"${spellPath(this.pathOf(path))}"`;
  }
}
