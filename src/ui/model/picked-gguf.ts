import { isGgufName, modelNames, partNames } from '../../hub/gguf/gguf-names.ts';
import type { Picked } from '../../hub/store/picked-copies.ts';
import type { PickedFiles } from '../../hub/store/picked-folder.ts';

export type PickedModel = { picked: Picked; files: PickedFiles } | { fault: string };

/** By its first bytes too, since Ollama's files have no extension. */
export async function isGguf(file: File): Promise<boolean> {
  if (isGgufName(file.name)) return true;
  // A dropped folder cannot be read.
  const start = file.slice(0, 4).text();
  return (await start.catch(() => '')) === 'GGUF';
}

/** The name becomes part of an address in the store, where these characters would mean something. */
function storedName({ name }: File): string {
  return `${name.replace(/\.gguf$/i, '').replace(/[#?%:\\]/g, '_')}.gguf`;
}

/** One model from GGUF files that were chosen together: a single file, or every part of a split one. */
export function pickGguf(chosen: File[]): PickedModel {
  const files = new Map(chosen.map((file) => [storedName(file), file]));
  const names = [...files.keys()];
  // A vision encoder often lies beside its model. Alone, it is refused by its header.
  const [name = names[0], ...others] = modelNames(names);
  if (others.length > 0) {
    return {
      fault: `These are ${others.length + 1} models, such as ${name} and ${others[0]}. Choose one file.`,
    };
  }
  const parts = partNames(name);
  const missing = parts.find((part) => !files.has(part));
  if (missing)
    return {
      fault: `This model is split, and ${missing} is missing. Choose all ${parts.length} parts together.`,
    };
  return {
    picked: { kind: 'file', name },
    files: new Map([...files].filter(([part]) => parts.includes(part))),
  };
}
