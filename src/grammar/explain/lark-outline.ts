import { isUse } from '../frontends/lark/lexing/terminal.ts';
import { parse, type Definition, type Syntax } from '../frontends/lark/parser.ts';
import { resolve } from '../frontends/lark/resolver.ts';
import { ANY_CHARACTER, reference, repeat, sequence } from '../ir/build.ts';
import { EMPTY, NOTHING, type Expression, type Rule } from '../ir/expression.ts';
import type { DiagramData, DiagramShape } from './diagram-types.ts';
import { openNodes, ruleSteps } from './open-nodes.ts';
import { diagramOf, listed, repeated, RuleSketch } from './shapes.ts';
import type { Outline } from './types.ts';

const SOME_TEXT = repeat(ANY_CHARACTER, 1);

/** For a source that has no errors. */
export function larkOutline(source: string): Outline {
  const parsed = parse(source, []);
  const { start, ignored } = resolve(parsed, source, []);
  const root = withoutLexer(start, ignored);
  return {
    // The first step is the rule that only calls `start`.
    pathAt: (text, offset) => ruleSteps(openNodes(root, text, offset).slice(1)),
    diagram: () => draw(parsed.definitions, source),
  };
}

/** The rules as written, in the plain form that paths are found in. They allow more than the lexer does. */
function withoutLexer(start: Rule, ignored: Rule | undefined): Rule {
  const copies = new Map<Rule, Rule>();
  const copyOf = (rule: Rule): Rule =>
    copies.get(rule) ?? (copies.set(rule, { name: rule.name, body: NOTHING }).get(rule) as Rule);
  const gap = ignored ? repeat({ ...reference(copyOf(ignored)), span: ignored.span }) : EMPTY;
  const copy = (node: Expression): Expression => {
    if (isUse(node)) {
      const { rule, span } = node;
      const texts =
        rule.role === 'json' ? SOME_TEXT : rule.isNamed ? reference(copyOf(rule)) : copy(rule.body);
      return { kind: 'sequence', items: [gap, texts], span };
    }
    if (node.kind === 'reference') return { ...node, rule: copyOf(node.rule) };
    if (node.kind === 'intersection') return copy(node.items[0]);
    if ('items' in node) return { ...node, items: node.items.map(copy) };
    if (node.kind === 'repeat') return { ...node, item: copy(node.item) };
    return node.kind === 'complement' ? SOME_TEXT : node;
  };
  const root = { name: start.name, body: sequence([copy(start.body), gap]) };
  for (const [{ body }, rule] of copies) rule.body = copy(body);
  return root;
}

function draw(definitions: Definition[], source: string): DiagramData {
  const drawn = definitions.filter(({ body }) => body.kind !== 'common');
  const indexes = new Map(drawn.map(({ name }, index) => [name, index]));
  return diagramOf(drawn, ({ name, span, body }) => {
    const sketch = new RuleSketch();
    const shapeOf = (node: Syntax): DiagramShape => {
      if (node.kind === 'sequence') return listed('sequence', sketch.each(node.items, shapeOf));
      if (node.kind === 'choice')
        return sketch.nested(node.span, () => listed('choice', sketch.each(node.items, shapeOf)));
      if (node.kind === 'repeat')
        return sketch.nested(node.span, () => repeated(shapeOf(node.item), node.min, node.max));
      const label = source.slice(node.span.from, node.span.to);
      const target = node.kind === 'name' ? indexes.get(label) : undefined;
      const kind = target !== undefined ? 'rule' : node.kind === 'string' ? 'text' : 'set';
      return sketch.box(kind, label, node.span, target);
    };
    return { name, span, shape: shapeOf(body) };
  });
}
