import { pickedOf } from '../../hub/store/picked-copies.ts';

/** Where a model comes from, in words that mean the same outside the page. */
export interface ModelAddress {
  model?: string;
  hub?: string;
  notes: string[];
}

/** `base` is the page's own address, which relative ones start from. */
export function modelAddressOf(
  model: string | undefined,
  hub: string | undefined,
  base: string,
): ModelAddress {
  const address = { hub: hub && new URL(hub, base).href, notes: [] };
  const picked = model && pickedOf(model);
  if (picked) {
    const note = `\`${picked.name}\` was opened from this device. Change \`model\` to where it can be found.`;
    return { model: `./${picked.name}`, ...address, notes: [note] };
  }
  return { model: model && /^\.{0,2}\//.test(model) ? new URL(model, base).href : model, ...address };
}
