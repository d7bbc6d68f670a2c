import { TextRecogniser } from '../../automata/text-recogniser.ts';
import { chars, reference } from '../../ir/build.ts';
import { charSet, codePointsOf } from '../../ir/char-set.ts';
import { GrammarError, type Diagnostic, type Finding } from '../../ir/diagnostic.ts';
import { readJsonSchema, type SchemaOptions } from '../json-schema/index.ts';
import { Refusal } from '../regex/findings.ts';
import { finding } from './findings.ts';
import type { Terminal } from './lexing/terminal.ts';
import type { Leaf } from './parser.ts';

const JSON_STARTS = '{["-0123456789tfn';
/** By `whitespace_flexible` and the separators of items and keys. */
const LAYOUTS = new Map<string, SchemaOptions['whitespace']>([
  ['true,:', 'flexible'],
  ['false,:', 'compact'],
  ['false, : ', 'spaced'],
]);

function whitespaceOf({ text, span }: Leaf): SchemaOptions['whitespace'] {
  let schema: { 'x-guidance'?: Record<string, string | boolean> };
  try {
    schema = JSON.parse(text) as typeof schema;
  } catch {
    // Reading it as a schema points at the fault.
    return undefined;
  }
  const {
    whitespace_flexible = true,
    item_separator = ',',
    key_separator = ':',
    ...others
  } = schema['x-guidance'] ?? {};
  const whitespace = LAYOUTS.get(`${whitespace_flexible}${item_separator}${key_separator}`);
  if (whitespace && Object.keys(others).length === 0) return whitespace;
  throw new Refusal(finding('lark_unsupported', span, 'x-guidance', 'option'));
}

/** The terminal for a `%json`, whose keys keep their order as in llguidance. @throws {Refusal} */
export function readInlineJson(leaf: Leaf, findings: Finding[]): Terminal {
  const placed = ({ severity, code, message, pointer, from, to }: Diagnostic): Finding => {
    return {
      severity,
      code,
      message,
      pointer,
      span: { from: leaf.span.from + from, to: leaf.span.from + to },
    };
  };
  try {
    const { ruleSet, diagnostics } = readJsonSchema(leaf.text, {
      whitespace: whitespaceOf(leaf),
      keyOrder: 'fixed',
    });
    for (const diagnostic of diagnostics()) findings.push(placed(diagnostic));
    const recogniser = new TextRecogniser(ruleSet);
    const starts = codePointsOf(JSON_STARTS).filter((code) =>
      recogniser.accepts(String.fromCharCode(code), 'start'),
    );
    const lexed = chars(charSet(starts.map((code) => [code, code])));
    return { name: '%json', role: 'json', body: reference({ ...ruleSet.root, name: 'json' }), lexed };
  } catch (error) {
    throw error instanceof GrammarError ? new Refusal(placed(error.diagnostics[0])) : error;
  }
}
