import { anyOf, choice, literal, reference, repeat, sequence } from '../../ir/build.ts';
import { NOTHING, type Expression } from '../../ir/expression.ts';
import {
  ARGUMENTS,
  ID_LENGTH,
  NAME,
  WHITESPACE,
  type Calls,
  type FormatPart,
  type FormatParts,
} from './parts.ts';

export const SOME_WHITESPACE = repeat(anyOf(WHITESPACE), 0, 64);
const SPACE = reference({ name: 'ws', body: SOME_WHITESPACE });
const CALL_ID = repeat(anyOf('a-zA-Z0-9'), ID_LENGTH, ID_LENGTH);

/** What fills a format's slots. */
export interface Fillings {
  /** Whether spaces may vary. If not, more tokens are forced. */
  flexible: boolean;
  /** The texts of the arguments, by the tool's name. */
  tools?: ReadonlyMap<string, Expression>;
  response?: Expression;
}

/** The grammar of a format's parts. */
export function spell(parts: FormatParts, fillings: Fillings): Expression {
  return sequence(parts.map((part) => spellPart(part, fillings)));
}

function spellPart(part: FormatPart, fillings: Fillings): Expression {
  if (typeof part === 'string') return literal(part);
  switch (part.kind) {
    case 'space':
      return fillings.flexible ? SPACE : literal(part.usual);
    case 'either':
      return choice(part.options.map((option) => spell(option, fillings)));
    case 'calls':
      return spellCalls(part, fillings);
    case 'id':
      return CALL_ID;
    case 'response':
      return fillings.response ?? NOTHING;
    default:
      throw new TypeError(`A format has its ${part.kind} outside a call.`);
  }
}

function spellCalls({ call, separator }: Calls, fillings: Fillings): Expression {
  const [name, values] = [call.indexOf(NAME), call.indexOf(ARGUMENTS)];
  const between = spell(call.slice(name + 1, values), fillings);
  const tools = Array.from(fillings.tools ?? [], ([tool, text]) => sequence([tool, between, text]));
  const body = sequence([
    spell(call.slice(0, name), fillings),
    choice(tools),
    spell(call.slice(values + 1), fillings),
  ]);
  const one = reference({ name: 'call', body });
  return separator ? sequence([one, repeat(sequence([spell(separator, fillings), one]))]) : one;
}
