import { parse, type Definition } from '../frontends/gbnf/parser.ts';
import type { Expression, Rule } from '../ir/expression.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import type { DiagramData, DiagramShape } from './diagram-types.ts';
import { openNodes, shortened } from './open-nodes.ts';
import { diagramOf, listed, repeated, RuleSketch } from './shapes.ts';
import type { Outline, PathStep } from './types.ts';

export function gbnfOutline({ root, source }: RuleSet): Outline {
  return {
    pathAt: (text, offset) => stepsOf(openNodes(root, text, offset)),
    diagram: () => draw(source),
  };
}

/** As in a stack trace, each rule's span is where it stands: at the next rule's name, or at the leaf. */
function stepsOf(nodes: readonly Expression[]): PathStep[] {
  const steps: PathStep[] = [];
  for (const node of nodes) {
    const last = steps.at(-1);
    if (last && node.span) last.span = node.span;
    if (node.kind === 'reference' && node.rule.name !== last?.name) steps.push({ name: node.rule.name });
  }
  return shortened(steps);
}

/** Parsed again, since the compiled grammar has lost the order of its rules, and those that are unused. */
function draw(source: string): DiagramData {
  const lastDefinitions = new Map<Rule, Definition>();
  for (const definition of parse(source, false).definitions) lastDefinitions.set(definition.rule, definition);
  const indexes = new Map(Array.from(lastDefinitions.keys(), (rule, index) => [rule, index]));

  return diagramOf([...lastDefinitions.values()], ({ rule, span, body }) => {
    const sketch = new RuleSketch();
    const shapeOf = (node: Expression): DiagramShape => {
      switch (node.kind) {
        case 'sequence':
          return listed('sequence', sketch.each(node.items, shapeOf));
        case 'choice':
          return sketch.nested(node.span, () => listed('choice', sketch.each(node.items, shapeOf)));
        case 'repeat':
          return sketch.nested(node.span, () => repeated(shapeOf(node.item), node.min, node.max));
        case 'reference':
          return sketch.box('rule', node.rule.name, node.span, indexes.get(node.rule));
        default:
          return sketch.box(
            node.kind === 'literal' ? 'text' : 'set',
            source.slice(node.span?.from, node.span?.to),
            node.span,
          );
      }
    };
    return { name: rule.name, span, shape: shapeOf(body) };
  });
}
