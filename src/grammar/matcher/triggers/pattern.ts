import { RegExpParser, type AST } from '@eslint-community/regexpp';
import { respell } from '../../frontends/regex/dialect.ts';
import { Refusal } from '../../frontends/regex/findings.ts';
import { parse } from '../../frontends/regex/parse.ts';
import { codePointsOf, type CharSet } from '../../ir/char-set.ts';
import { GrammarError, isError, locate, quote, type Finding } from '../../ir/diagnostic.ts';

/**
 * A trigger as a regex that, unlike the regex front end's tree, keeps what decides where the grammar starts:
 * order, laziness and groups. Only outermost groups are kept, since an inner one is never the first with text.
 */
export type Pattern =
  | { kind: 'symbol'; set: CharSet }
  | { kind: 'sequence' | 'choice'; items: Pattern[] }
  | { kind: 'repeat'; item: Pattern; min: number; max: number; greedy: boolean; groups: number[] }
  | { kind: 'group'; item: Pattern; group: number }
  | { kind: 'start' | 'end' };

export function wordPattern(word: string): Pattern {
  return {
    kind: 'sequence',
    items: codePointsOf(word).map((char) => ({ kind: 'symbol', set: [char, char] })),
  };
}

/** Reads the same dialect as `Grammar.fromRegex`. @throws {GrammarError} */
export function readPattern(source: string): Pattern {
  const findings: Finding[] = [];
  try {
    parse(source, 'u', findings);
    if (!findings.some(isError)) return convert(source);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    findings.push(error.finding);
  }
  const faults = findings
    .filter(isError)
    .map((fault) => ({ ...fault, message: `In the trigger ${quote(source)}: ${fault.message}` }));
  throw new GrammarError(locate(faults, source));
}

function convert(source: string): Pattern {
  const { text, inlineFlags, spanOf } = respell(source, true);
  let groupCount = 0;

  const textOf = ({ start, end }: AST.Node): string =>
    source.slice(spanOf(start, end).from, spanOf(start, end).to);
  const refusal = (node: AST.Node): Refusal =>
    new Refusal({
      severity: 'error',
      code: 'trigger_unsupported',
      message: `${quote(textOf(node))} is not supported: a trigger has no lookarounds, word boundaries, line anchors or flag groups.`,
      span: spanOf(node.start, node.end),
    });

  const alternativesOf = (node: { alternatives: AST.Alternative[] }, inGroup: boolean): Pattern => ({
    kind: 'choice',
    items: node.alternatives.map(({ elements }) => ({
      kind: 'sequence',
      items: elements.map((element) => elementOf(element, inGroup)),
    })),
  });

  function elementOf(node: AST.Element, inGroup: boolean): Pattern {
    switch (node.type) {
      case 'Group':
        if (node.modifiers) throw refusal(node);
        return alternativesOf(node, inGroup);
      case 'CapturingGroup':
        if (inGroup) return alternativesOf(node, true);
        return { kind: 'group', group: ++groupCount, item: alternativesOf(node, true) };
      case 'Assertion':
        if ((node.kind !== 'start' && node.kind !== 'end') || inlineFlags.includes('m')) throw refusal(node);
        return { kind: node.kind };
      case 'Quantifier': {
        const before = groupCount;
        const item = elementOf(node.element, inGroup);
        const groups = Array.from({ length: groupCount - before }, (_, index) => before + index + 1);
        return { kind: 'repeat', item, min: node.min, max: node.max, greedy: node.greedy, groups };
      }
      default: {
        const tree = parse(textOf(node), `u${inlineFlags.replaceAll('x', '')}`, []);
        if (tree.kind !== 'symbol') throw refusal(node);
        return { kind: 'symbol', set: tree.set };
      }
    }
  }

  return alternativesOf(new RegExpParser().parsePattern(text, 0, text.length, { unicode: false }), false);
}
