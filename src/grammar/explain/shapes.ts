import type { Span } from '../ir/expression.ts';
import type { Box, DiagramData, DiagramRule, DiagramShape } from './diagram-types.ts';
import { EXPLAIN_LIMITS } from './limits.ts';
import { visible } from './wording.ts';

const LONGEST_LABEL = 40;

const LINE: DiagramShape = { kind: 'sequence', items: [] };

export function listed(kind: 'sequence' | 'choice', items: DiagramShape[]): DiagramShape {
  return items.length === 1 ? items[0] : { kind, items };
}

export function skippable(item: DiagramShape): DiagramShape {
  return { kind: 'choice', items: [LINE, item] };
}

export function repeated(item: DiagramShape, min: number, max: number): DiagramShape {
  if (max === 0) return { kind: 'group', item, label: '0 times' };
  const once: DiagramShape = max === 1 ? item : { kind: 'loop', item, label: countLabel(min, max) };
  return min === 0 ? skippable(once) : once;
}

function countLabel(min: number, max: number): string {
  if (max === Infinity) return min > 1 ? `${min} or more times` : '';
  if (min === max) return `${min} times`;
  return min > 1 ? `${min} to ${max} times` : `up to ${max} times`;
}

export function clipped(label: string): string {
  const chars = Array.from(visible(label.slice(0, 4 * LONGEST_LABEL)));
  return chars.length > LONGEST_LABEL ? `${chars.slice(0, LONGEST_LABEL - 1).join('')}…` : chars.join('');
}

/** Draws one rule, and puts a note in place of whatever is past the limits. */
export class RuleSketch {
  #boxes = 0;
  #depth = 0;

  box(kind: Box['kind'], label: string, span?: Span, target?: number): Box {
    this.#boxes++;
    return { kind, label: clipped(label), span, target };
  }

  each<Part>(parts: readonly Part[], draw: (part: Part) => DiagramShape): DiagramShape[] {
    const shapes: DiagramShape[] = [];
    for (const part of parts) {
      if (this.#boxes >= EXPLAIN_LIMITS.diagramBoxes)
        return [...shapes, this.box('note', `${parts.length - shapes.length} more`)];
      const before = this.#boxes;
      shapes.push(draw(part));
      // An empty alternative has no box, but takes up room.
      if (this.#boxes === before) this.#boxes++;
    }
    return shapes;
  }

  nested(span: Span | undefined, draw: () => DiagramShape): DiagramShape {
    if (this.#depth >= EXPLAIN_LIMITS.diagramDepth) return this.box('note', 'nested deeper', span);
    this.#depth++;
    const shape = draw();
    this.#depth--;
    return shape;
  }
}

/** `sources` may grow while it is drawn. */
export function diagramOf<Source>(sources: Source[], draw: (source: Source) => DiagramRule): DiagramData {
  const rules: DiagramRule[] = [];
  while (rules.length < Math.min(sources.length, EXPLAIN_LIMITS.diagramRules))
    rules.push(draw(sources[rules.length]));
  return { rules, omitted: sources.length - rules.length };
}
