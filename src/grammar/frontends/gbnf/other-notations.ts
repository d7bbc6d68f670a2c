import { isError, type Finding } from '../../ir/diagnostic.ts';
import type { Span } from '../../ir/expression.ts';
import { Findings, type NOTATIONS } from './findings.ts';

// What people paste where GBNF belongs. One error that names it helps more than one for each line.

type Notation = keyof typeof NOTATIONS | 'JSON' | 'Lark';

/** A notation shows itself early, and some signs are slow on a long line. */
const SAMPLE_LENGTH = 5000;

/** A quote that is missing turns text into signs of other notations. */
const OMISSIONS = ['syntax_unclosed', 'syntax_unopened'];

/** For a source with no `::=`, in order. */
const SIGNS: [Notation, RegExp][] = [
  ['Lark', /^\s*%llguidance/],
  ['JSON', /^\s*(```\w*\s*)?(\[\s*)?\{(?!\s*(readonly )?\w+\??:\s*(string|number|boolean)\b)/],
  ['zod code', /(?<![\w-])z\s*\.\s*[a-z]\w*\s*[(.]|\bfrom ["']zod/],
  ['a Python class', /^ ?class \w+(\(.*\))?:/m],
  [
    'a TypeScript type',
    /^[ \t]*((export|declare|default) )*(interface \w+.*\s*\{|enum \w+\s*\{|type \w+(<.*>)?\s*=)/m,
  ],
  ['a TypeScript type', /^\s*(```\w*\s*)?(\[\s*)?\{/],
  ['a JSON Schema in YAML', /^ ?(type: *(object|array|string)|properties:|\$schema:.*)[ \t]*$/m],
  ['an ANTLR grammar', /^ ?((lexer|parser) )?grammar \w+;/m],
  ['Lark', /^[ \t]*(%(import|ignore)\b|[?!]?[\w-]+(\.\d+|\[.*\])?[ \t]*:(?![:=]))/m],
  ['a PEG', /^[ \t]*[\w-]+[ \t]*(<-|←)/m],
  [
    'ABNF',
    /%[xd]\p{AHex}|^[ \t]*[\w-]+[ \t]*=\/|=.*( \/ |[ (]\d*\*\d*[\w("])|^ ?;|\b(ALPHA|DIGIT|CRLF|SP)\b/mu,
  ],
  ['ISO EBNF', /^[ \t]*\w[\w -]*=[^=]*[;.][ \t]*$/m],
  ['ABNF', /^[ \t]*[\w-]+[ \t]*=/m],
  ['a regex', /^\s*(\^.*\$|\/.+\/[a-z]*)\s*$/],
];
/** Beside a `root`, this is no sign of anything but a mistyped `::=`. */
const BARE_HEAD = /^(?!\s*start\b)[\w\s-]+[:=]$/;
const BNF_RULE = /^[ \t]*<[^<>\r\n]+>\s*:*=/m;
const ROOT_RULE = /^[ \t]*root[ \t]*[:=]/m;
const NUMBERED_RULE = /^[ \t]*\[\d+\w?\][ \t]*\w+\s*::=/m;
/** Literals, classes and comments of both notations, and W3C's operator of difference. */
const PIECES =
  /"[^"\\]*(?:\\[^][^"\\]*)*"?|\[[^\]\\]*(?:\\[^][^\]\\]*)*\]?|'[^'\r\n]*'|<[^<>\s]*>|\/\*|#.*| - /g;
const CODE_IN_CLASS = /#x\p{AHex}+(?=-?#x|\])|#x[\dA-F]{2,}(?![\w-])/u;
const CODE_AS_COMMENT = /^#x\p{AHex}+(?![\w-])/u;
const ALL_BUT_NAMES = /#x\p{AHex}+|"[^"]*"|'[^']*'|\[[^[\]]*\]|\/\*.*|#.*|[()|?*+]| - /gu;

function named(notation: Notation, span: Span): Findings {
  const findings = new Findings();
  if (notation === 'JSON') findings.add('source_is_json', span);
  else if (notation === 'Lark') findings.add('source_is_lark', span);
  else findings.add('source_is_foreign', span, notation);
  return findings;
}

function spanOf({ index, 0: text }: RegExpExecArray, offset = 0): Span {
  return { from: offset + index + text.length - text.trimStart().length, to: offset + index + text.length };
}

/** Where W3C's `#x20` stands for a character. GBNF would read it as a comment, or as members of a class. */
function characterCode(source: string): Span | undefined {
  if (!source.includes('#x')) return undefined;
  const names = new Set(Array.from(source.matchAll(/(?<![\w-])([\w-]+)[ \t]*::=/g), ([, name]) => name));
  for (const { 0: piece, index } of source.matchAll(PIECES)) {
    const code = (piece[0] === '[' ? CODE_IN_CLASS : CODE_AS_COMMENT).exec(piece);
    if (!code) continue;
    if (piece[0] === '[') return spanOf(code, index);
    // A comment goes on in prose, or has a line to itself between two rules.
    const words = piece.slice(0, SAMPLE_LENGTH).replace(ALL_BUT_NAMES, ' ').match(/\S+/g) ?? [];
    const before = source.slice(Math.max(0, index - 100), index);
    const isBetweenRules = /(^|[\r\n])$/.test(before) && !/[=|(]$/.test(before.trimEnd());
    if (!isBetweenRules && words.every((word) => names.has(word))) return spanOf(code, index);
  }
  return undefined;
}

/** In GBNF with a `root`, single quotes or `/* comments` alone are slips, each with its own fix. */
function w3cSign(sample: string): Span | undefined {
  const numbered = NUMBERED_RULE.exec(sample);
  if (numbered) return spanOf(numbered);
  const pieces = [...sample.matchAll(PIECES)];
  const [difference, quotes, comment] = [' ', "'", '/'].map((start) =>
    pieces.find(([text]) => text[0] === start),
  );
  const sign = difference ?? (ROOT_RULE.test(sample) ? comment && quotes : (quotes ?? comment));
  return sign && spanOf(sign);
}

/** One error if the source is in another notation. `asGbnf` is what reading it as GBNF found. */
export function otherNotation(source: string, asGbnf: Finding[]): Findings | undefined {
  const isFaulty = asGbnf.some((finding) => isError(finding) && !OMISSIONS.includes(finding.code));
  const sample = source.slice(0, SAMPLE_LENGTH).replace('\ufeff', ' ');
  if (isFaulty && (!source.includes('::=') || /^\s*((\[\s*)?\{|%llguidance)/.test(sample))) {
    for (const [notation, sign] of SIGNS) {
      const match = sign.exec(sample);
      if (!match || (ROOT_RULE.test(sample) && BARE_HEAD.test(match[0]))) continue;
      return named(
        notation,
        notation === 'JSON' ? { ...spanOf(match), to: source.trimEnd().length } : spanOf(match),
      );
    }
  }
  const bnf = isFaulty && BNF_RULE.exec(sample);
  if (bnf) return named('BNF', spanOf(bnf));
  const w3c = characterCode(source) ?? (isFaulty && w3cSign(sample));
  return w3c && source.includes('::=') ? named('W3C EBNF', w3c) : undefined;
}
