import { RegExpParser, RegExpSyntaxError, type AST } from '@eslint-community/regexpp';
import { ANY_CHAR, intersect, unite, type CharSet } from '../../ir/char-set.ts';
import type { Finding } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { LIMITS } from '../../ir/limits.ts';
import { respell, type Respelling } from './dialect.ts';
import { finding, Refusal } from './findings.ts';
import { DIGITS, hasSurrogate, LINE_BREAKS, otherSymbols, SPACES, WORD } from './symbol-sets.ts';
import { list, look, repeated, symbol, TEXT_END, TEXT_START, type Tree } from './tree.ts';
import { propertySet, withOtherCases } from './unicode.ts';

/** The flags that a group such as `(?i:…)` can change. */
interface Modes {
  ignoreCase: boolean;
  multiline: boolean;
  dotAll: boolean;
}

/** Python's and PCRE's escapes, `{,5}` and `[:alpha:]`, where a RegExp without `u` has a plain character. */
const FOREIGN_SYNTAX =
  /\\(?![bfnrtv]|c[A-Za-z]|x\p{AHex}{2}|u\p{AHex}{4}|u\{)[A-Za-z]|\{,\d+\}|\[:[a-z]+:\]/uy;

/** Adds to `findings` the faults that it can read past. @throws {Refusal} */
export function parse(source: string, flags: string, findings: Finding[]): Tree {
  if (source.length > LIMITS.items) throw new Refusal(finding('limit_size', { from: 0, to: 0 }));
  const unicode = flags.includes('u');
  const respelling = respell(source, unicode);
  const unknown = /[^dgimsuy]/.exec(flags) ?? /[^imsux]/.exec(respelling.inlineFlags);
  if (unknown)
    throw new Refusal(finding('regex_flag', { from: 0, to: respelling.spanOf(0, 0).to }, unknown[0]));
  for (const warning of respelling.warnings.slice(0, LIMITS.diagnostics)) findings.push(warning);
  const has = (flag: string): boolean => (flags + respelling.inlineFlags).includes(flag);
  const modes = { ignoreCase: has('i'), multiline: has('m'), dotAll: has('s') };
  const reader = new TreeReader(source, respelling, unicode, findings);
  return reader.alternatives(syntaxOf(source, respelling), modes, 0);
}

function syntaxOf(source: string, { text, spanOf }: Respelling): AST.Pattern {
  try {
    return new RegExpParser().parsePattern(text, 0, text.length, { unicode: false });
  } catch (error) {
    if (!(error instanceof RegExpSyntaxError)) throw error;
    const at = Math.max(0, Math.min(error.index, text.length - 1));
    const reason = error.message.slice(error.message.lastIndexOf(': ') + 2);
    throw new Refusal(finding('regex_syntax', spanOf(at, at + 1), source, reason));
  }
}

class TreeReader {
  readonly #source: string;
  readonly #respelling: Respelling;
  readonly #unicode: boolean;
  readonly #findings: Finding[];
  /** By spelling, since folding case outside ASCII runs a RegExp. */
  readonly #caselessSets = new Map<string, CharSet>();
  #ranges = 0;

  constructor(source: string, respelling: Respelling, unicode: boolean, findings: Finding[]) {
    this.#source = source;
    this.#respelling = respelling;
    this.#unicode = unicode;
    this.#findings = findings;
  }

  alternatives(node: AST.Node & { alternatives: AST.Alternative[] }, modes: Modes, depth: number): Tree {
    const sequenceOf = ({ elements }: AST.Alternative): Tree =>
      list(
        'sequence',
        elements.map((element) => this.#element(element, modes, depth)),
      );
    return list('choice', node.alternatives.map(sequenceOf));
  }

  #element(node: AST.Element, modes: Modes, depth: number): Tree {
    if (depth > LIMITS.nesting) throw new Refusal(finding('limit_nesting', this.#span(node)));
    switch (node.type) {
      case 'Group':
        return this.alternatives(node, modified(modes, node.modifiers), depth + 1);
      case 'CapturingGroup':
        return this.alternatives(node, modes, depth + 1);
      case 'Assertion':
        return this.#assertion(node, modes, depth);
      case 'Quantifier':
        if (node.min > LIMITS.count || (node.max > LIMITS.count && /\d\}\??$/.test(node.raw))) {
          const count = { start: node.element.end, end: node.end };
          this.#findings.push(finding('limit_count', this.#span(count), this.#text(count)));
        }
        return repeated(this.#element(node.element, modes, depth + 1), node.min, node.max);
      case 'Backreference':
        this.#findings.push(finding('regex_backreference', this.#span(node), this.#text(node)));
        return symbol([]);
      default: {
        const set = this.#counted(
          modes.ignoreCase ? this.#caselessSet(node, modes) : this.#set(node, modes),
          node,
        );
        return symbol(this.#unicode && hasSurrogate(set) ? intersect(set, ANY_CHAR) : set, this.#span(node));
      }
    }
  }

  #assertion(node: AST.Assertion, modes: Modes, depth: number): Tree {
    switch (node.kind) {
      case 'lookahead':
      case 'lookbehind':
        return look(node.kind, this.alternatives(node, modes, depth + 1), node.negate);
      case 'word': {
        const word = symbol(this.#folded(WORD, modes));
        const sides = (before: boolean, after: boolean): Tree =>
          list('sequence', [look('lookbehind', word, !before), look('lookahead', word, !after)]);
        return list('choice', [sides(true, node.negate), sides(false, !node.negate)]);
      }
      default: {
        // \A and \Z are not affected by the m flag.
        if (!modes.multiline || this.#text(node) !== node.raw)
          return node.kind === 'start' ? TEXT_START : TEXT_END;
        const inLine = symbol(otherSymbols(LINE_BREAKS, this.#unicode));
        return look(node.kind === 'start' ? 'lookbehind' : 'lookahead', inLine, true);
      }
    }
  }

  #caselessSet(node: AST.Node, modes: Modes): CharSet {
    if (node.raw === '.') return this.#set(node, modes);
    const spelling = this.#text(node);
    let set = this.#caselessSets.get(spelling);
    if (!set) this.#caselessSets.set(spelling, (set = this.#set(node, modes)));
    return set;
  }

  #set(node: AST.Node, modes: Modes): CharSet {
    if (node.type !== 'CharacterClass') return this.#folded(this.#members(node, modes), modes);
    const members = node.elements.map((element) => this.#counted(this.#members(element, modes), element));
    const set = this.#folded(unite(members), modes);
    return node.negate ? otherSymbols(set, this.#unicode) : set;
  }

  #members(node: AST.Node, modes: Modes): CharSet {
    if (node.type === 'Character') {
      const codePoint = this.#codePoint(node);
      return [codePoint, codePoint];
    }
    if (node.type === 'CharacterClassRange') {
      const [from, to] = [this.#codePoint(node.min), this.#codePoint(node.max)];
      if (from <= to) return [from, to];
      throw new Refusal(finding('regex_syntax', this.#span(node), this.#text(node), 'The range is reversed'));
    }
    // Every other kind of member needs the v flag.
    const shorthand = node as AST.AnyCharacterSet | AST.EscapeCharacterSet;
    if (shorthand.kind === 'any') return otherSymbols(modes.dotAll ? [] : LINE_BREAKS, this.#unicode);
    if (this.#text(node) !== node.raw) return this.#property(node);
    const set =
      shorthand.kind === 'word' ? this.#folded(WORD, modes) : shorthand.kind === 'digit' ? DIGITS : SPACES;
    return shorthand.negate ? otherSymbols(set, this.#unicode) : set;
  }

  #property(standIn: AST.Node): CharSet {
    const text = this.#text(standIn);
    const set = propertySet(text.slice(2).replace(/[{}]/g, ''));
    if (!set) throw new Refusal(finding('regex_property', this.#span(standIn), text));
    return text[1] === 'P' ? otherSymbols(set, true) : set;
  }

  #codePoint(node: AST.Character): number {
    if (!this.#unicode && '\\{['.includes(node.raw[0])) {
      const { from } = this.#span(node);
      FOREIGN_SYNTAX.lastIndex = from;
      const text = FOREIGN_SYNTAX.exec(this.#source)?.[0];
      if (text) this.#findings.push(finding('regex_foreign_syntax', { from, to: from + text.length }, text));
    }
    // The parser's numbers may be boxed, which would slow all the code that reads a set.
    return (this.#respelling.codePoints.get(node.start) ?? node.value) | 0;
  }

  /** Five characters of source can stand for hundreds of ranges. */
  #counted(set: CharSet, node: AST.Node): CharSet {
    this.#ranges += set.length / 2;
    if (this.#ranges > LIMITS.work) throw new Refusal(finding('limit_ranges', this.#span(node)));
    return set;
  }

  #folded(set: CharSet, { ignoreCase }: Modes): CharSet {
    return ignoreCase ? withOtherCases(set, this.#unicode) : set;
  }

  #span({ start, end }: Pick<AST.Node, 'start' | 'end'>): Span {
    return this.#respelling.spanOf(start, end);
  }

  #text(node: Pick<AST.Node, 'start' | 'end'>): string {
    const { from, to } = this.#span(node);
    return this.#source.slice(from, to);
  }
}

function modified(modes: Modes, modifiers: AST.Modifiers | null): Modes {
  if (!modifiers) return modes;
  const isOn = (mode: keyof Modes): boolean =>
    modifiers.add[mode] || (modes[mode] && !modifiers.remove?.[mode]);
  return { ignoreCase: isOn('ignoreCase'), multiline: isOn('multiline'), dotAll: isOn('dotAll') };
}
