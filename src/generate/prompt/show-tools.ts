import type { Tool } from '../../grammar/frontends/tools/index.ts';
import { outlineOf } from './outline/outline.ts';
import { fullestThatFits, memberLines, shortened, type Detail, type Fits } from './outline/write-outline.ts';

/** Tools in plain words, for a model whose template does not list them. Their names are always told. */
export function describeTools(tools: readonly Tool['function'][], fits?: Fits): string {
  const describe = ({ name, description, parameters }: Tool['function'], detail: Detail): string => {
    const about = shortened(description ?? '', detail.longestDescription);
    const lines = parameters ? memberLines(outlineOf(parameters, detail.deepest), detail) : [];
    return [about ? `${name}: ${about}` : name, ...lines].join('\n');
  };
  return fullestThatFits((detail) => tools.map((tool) => describe(tool, detail)).join('\n\n'), fits);
}
