import type { Picked } from '../../hub/picked-copies.ts';
import type { PickedFiles } from '../../hub/picked-folder.ts';

export type PickedModel = { picked: Picked; files: PickedFiles } | { fault: string };

const GGUF = /\.gguf$/i;
const PART = /-(\d{5})-of-(\d{5})\.gguf$/;

/** By its first bytes too, since Ollama's files have no extension. */
export async function isGguf(file: File): Promise<boolean> {
  if (GGUF.test(file.name)) return true;
  // A dropped folder cannot be read.
  const start = file.slice(0, 4).text();
  return (await start.catch(() => '')) === 'GGUF';
}

/** The name becomes part of an address in the store, where these characters would mean something. */
function storedName({ name }: File): string {
  return `${name.replace(GGUF, '').replace(/[#?%:\\]/g, '_')}.gguf`;
}

/** One model from GGUF files that were chosen together: a single file, or every part of a split one. */
export function pickGguf(chosen: File[]): PickedModel {
  // A vision encoder often lies beside its model. Alone, it is refused by its header.
  const models = chosen.filter(({ name }) => !/mmproj/i.test(name));
  const files = new Map((models.length > 0 ? models : chosen).map((file) => [storedName(file), file]));
  const [name, ...others] = new Set([...files.keys()].map((part) => part.replace(PART, '-00001-of-$2.gguf')));
  if (others.length > 0) {
    return {
      fault: `These are ${others.length + 1} models, such as ${name} and ${others[0]}. Choose one file.`,
    };
  }
  const count = Number(PART.exec(name)?.[2] ?? 0);
  for (let index = 1; index <= count; index++) {
    const part = name.replace(PART, `-${String(index).padStart(5, '0')}-of-$2.gguf`);
    if (!files.has(part))
      return { fault: `This model is split, and ${part} is missing. Choose all ${count} parts together.` };
  }
  return { picked: { kind: 'file', name }, files };
}
