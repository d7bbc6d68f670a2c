import { closest } from 'fastest-levenshtein';
import type { ConstraintFields } from '../../request/request.ts';
import { usageFailure } from '../command/failure.ts';
import { notationOf, readGrammarSource } from '../grammars/read-grammar.ts';
import { checkedConstraint, formatConstraint } from '../run/constraint.ts';
import { findParameter, PARAMETERS } from '../run/parameters.ts';
import { parseParameter } from '../run/settings.ts';
import { splitWord } from './entries.ts';
import type { Session } from './session.ts';

/** Carries out `/set WHAT VALUE`, and says what it did. A fault leaves the session as it was. */
export async function set(session: Session, text: string): Promise<string> {
  const [what, value] = splitWord(text);
  const { options, terminal } = session;
  const typed = { name: `/set ${what}`, text: value };
  const requireValue = (usage: string): void => {
    if (value === '') throw usageFailure(`Usage: /set ${what} ${usage}`);
  };

  switch (what) {
    case 'grammar':
    case 'grammar-file': {
      requireValue('GBNF|FILE');
      const isPath = what === 'grammar-file' || /^[^\n]*\.(g?bnf|lark)\s*$/i.test(value);
      const source = isPath ? await readGrammarSource(value.trim(), terminal) : typed;
      return setConstraint(
        session,
        'grammar',
        checkedConstraint(notationOf(source), source, options, terminal),
      );
    }
    case 'format':
      requireValue('json|SCHEMA|FILE');
      return setConstraint(
        session,
        'format',
        await formatConstraint({ ...typed, text: value.trim() }, options, terminal),
      );
    case 'regex':
      requireValue('PATTERN');
      return setConstraint(session, 'regex', checkedConstraint('regex', typed, options, terminal));
    case 'nogrammar':
    case 'noformat':
    case 'noregex':
      return clearConstraint(session, what.slice('no'.length));
    case 'parameter':
      return setParameter(session, value);
    case 'system':
      session.system = value;
      return value ? 'Set the system message.' : 'Removed the system message.';
    case 'think':
    case 'nothink':
      return setParameter(session, `think ${what === 'nothink' ? false : value || true}`);
    case 'verbose':
    case 'quiet':
      session.verbose = what === 'verbose';
      return `Set ${what} mode.`;
    default:
      throw usageFailure(`There is no /set ${what}. Type /? for help.`);
  }
}

function kindOf({ grammar, lark, regex, schema, format }: ConstraintFields): string | undefined {
  if ((grammar ?? lark) !== undefined) return 'grammar';
  if (regex !== undefined) return 'regex';
  return (schema ?? format) === undefined ? undefined : 'format';
}

function setConstraint(session: Session, kind: string, constraint: ConstraintFields): string {
  const earlier = kindOf(session.constraint);
  session.constraint = constraint;
  return `Set the ${kind}${earlier && earlier !== kind ? `, in place of the ${earlier}` : ''}.`;
}

function clearConstraint(session: Session, kind: string): string {
  const current = kindOf(session.constraint);
  if (current && current !== kind) return `No ${kind} is set. The ${current} stays until /set no${current}.`;
  session.constraint = {};
  return 'The output is free.';
}

function setParameter(session: Session, text: string): string {
  const [name, value] = splitWord(text);
  if (name === 'num_ctx')
    throw usageFailure('The context is sized when the model loads. Start again with --ctx-size.');
  const names = PARAMETERS.flatMap((parameter) => parameter.names).map((known) => known.replaceAll('-', '_'));
  if (name === '') throw usageFailure(`Usage: /set parameter NAME VALUE, with one of: ${names.join(', ')}.`);
  const parameter = findParameter(name);
  if (!parameter)
    throw usageFailure(`There is no parameter "${name}". The nearest is ${closest(name, names)}.`);
  if (value === '') throw usageFailure(`Usage: /set parameter ${name} VALUE`);

  const isList = parameter.type === 'list' || parameter.type === 'bias';
  const items = isList
    ? Array.from(value.matchAll(/"([^"]*)"|\S+/g), ([word, quoted]) => quoted ?? word)
    : [value.trim()];
  session.settings = { ...session.settings, ...parseParameter(parameter, name, items) };
  return `Set ${name} to ${value.trim()}.`;
}
