import { parse, type Definition } from '../frontends/gbnf/parser.ts';
import type { Expression, Rule } from '../ir/expression.ts';
import type { RuleSet } from '../ir/rule-set.ts';
import type { DiagramData, DiagramShape } from './diagram-types.ts';
import { openNodes, ruleSteps } from './open-nodes.ts';
import { diagramOf, listed, repeated, RuleSketch } from './shapes.ts';
import type { Outline } from './types.ts';

export function gbnfOutline({ root, source }: RuleSet): Outline {
  return {
    pathAt: (text, offset) => ruleSteps(openNodes(root, text, offset)),
    diagram: () => draw(source),
  };
}

/** Parsed again, since the compiled grammar has lost the order of its rules, and those that are unused. */
function draw(source: string): DiagramData {
  const lastDefinitions = new Map<Rule, Definition>();
  for (const definition of parse(source).definitions) lastDefinitions.set(definition.rule, definition);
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
