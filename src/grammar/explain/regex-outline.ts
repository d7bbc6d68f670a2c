import { RegExpParser, type AST } from '@eslint-community/regexpp';
import { respell } from '../frontends/regex/dialect.ts';
import { parse } from '../frontends/regex/parse.ts';
import { nodesIn } from '../frontends/regex/tree.ts';
import type { CharSet } from '../ir/char-set.ts';
import { EMPTY, type Expression, type Rule, type Span } from '../ir/expression.ts';
import type { DiagramData, DiagramShape } from './diagram-types.ts';
import { openNodes, shortened } from './open-nodes.ts';
import { clipped, listed, repeated, RuleSketch } from './shapes.ts';
import type { Outline, PathStep } from './types.ts';

const ROOT_NAME = 'regex';
const LOOKS = {
  lookahead: ['followed by', 'not followed by'],
  lookbehind: ['preceded by', 'not preceded by'],
};

/** The front end flattens groups and may build an automaton, so this goes back to the syntax tree. */
export class RegexOutline implements Outline {
  readonly #source: string;
  readonly #pattern: AST.Pattern;
  readonly #spanOf: (node: Pick<AST.Node, 'start' | 'end'>) => Span;
  /** What each atom matches, flags applied, by its offset in the source. */
  readonly #sets = new Map<number, CharSet>();

  /** `source` has no faults. */
  constructor(source: string) {
    const { text, spanOf } = respell(source, true);
    this.#source = source;
    this.#pattern = new RegExpParser().parsePattern(text, 0, text.length, { unicode: false });
    this.#spanOf = ({ start, end }) => spanOf(start, end);
    for (const node of nodesIn(parse(source, 'u', [])))
      if (node.kind === 'symbol' && node.span) this.#sets.set(node.span.from, node.set);
  }

  pathAt(text: string, offset: number): PathStep[] {
    const root: Rule = { name: ROOT_NAME, body: this.#expression(this.#pattern) };
    const steps = openNodes(root, text, offset).flatMap((node): PathStep[] => {
      if (node.kind === 'reference') return [{ name: node.rule.name, span: node.span }];
      return node.span ? [{ name: clipped(this.#textAt(node.span)), span: node.span }] : [];
    });
    return shortened(steps);
  }

  diagram(): DiagramData {
    const span = { from: 0, to: this.#source.length };
    return {
      rules: [{ name: ROOT_NAME, span, shape: this.#shape(this.#pattern, new RuleSketch()) }],
      omitted: 0,
    };
  }

  /** Assertions are passed over: the text is already known to fit. */
  #expression(node: AST.Pattern | AST.Element): Expression {
    const span = this.#spanOf(node);
    switch (node.type) {
      case 'Assertion':
        return EMPTY;
      case 'Quantifier':
        return { kind: 'repeat', item: this.#expression(node.element), min: node.min, max: node.max };
      case 'Pattern':
      case 'Group':
      case 'CapturingGroup': {
        const items = node.alternatives.map(({ elements }): Expression => ({
          kind: 'sequence',
          items: elements.map((element) => this.#expression(element)),
        }));
        const body: Expression = { kind: 'choice', items };
        if (node.type !== 'CapturingGroup') return body;
        return { kind: 'reference', rule: { name: this.#nameOf(node) ?? 'group', body }, span };
      }
      default:
        return { kind: 'chars', set: this.#sets.get(span.from) ?? [], span };
    }
  }

  #shape(node: AST.Pattern | AST.Element, sketch: RuleSketch): DiagramShape {
    const span = this.#spanOf(node);
    if (node.type === 'Quantifier')
      return sketch.nested(span, () => repeated(this.#shape(node.element, sketch), node.min, node.max));
    if (!('alternatives' in node))
      return sketch.box(node.type === 'Assertion' ? 'note' : 'set', this.#textAt(span), span);

    const item = sketch.nested(span, () =>
      listed(
        'choice',
        sketch.each(node.alternatives, ({ elements }) => this.#sequence(elements, sketch)),
      ),
    );
    const label =
      node.type === 'Assertion'
        ? LOOKS[node.kind][Number(node.negate)]
        : node.type === 'CapturingGroup' && this.#nameOf(node);
    return label ? { kind: 'group', item, label: clipped(label) } : item;
  }

  /** Neighbouring plain characters share a box. */
  #sequence(elements: readonly AST.Element[], sketch: RuleSketch): DiagramShape {
    const runs: { first: AST.Element; end: number }[] = [];
    for (const element of elements) {
      const run = runs.at(-1);
      if (element.type === 'Character' && run?.first.type === 'Character') run.end = element.end;
      else runs.push({ first: element, end: element.end });
    }
    const shapes = sketch.each(runs, ({ first, end }) => {
      if (first.type !== 'Character') return this.#shape(first, sketch);
      const span = this.#spanOf({ start: first.start, end });
      return sketch.box('text', this.#textAt(span), span);
    });
    return listed('sequence', shapes);
  }

  /** From the source, since respelling drops names. */
  #nameOf(group: AST.CapturingGroup): string | undefined {
    return /^\(\?P?<([^>]+)>/.exec(this.#textAt(this.#spanOf(group)))?.[1];
  }

  #textAt({ from, to }: Span): string {
    return this.#source.slice(from, to);
  }
}
