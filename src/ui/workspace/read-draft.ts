import { TOOL_FORMAT_NAMES } from '../../grammar/frontends/tools/formats/index.ts';
import type { Constraint, Kind } from '../constraint.ts';
import { choiceAt, listAt, objectAt, textAt } from './fields.ts';
import type { Draft, TestString } from './workspace.ts';

const BOOLEANS = [true, false];

/** Typed so that an option added to Constraint cannot be forgotten here. */
const OPTIONS: { [Name in Exclude<keyof Constraint, 'kind' | 'source'>]-?: readonly Constraint[Name][] } = {
  ignoresUnsupported: BOOLEANS,
  writesYaml: BOOLEANS,
  toolFormat: TOOL_FORMAT_NAMES.toSorted(),
};

/** @throws {TypeError} that names the field at fault. */
export function readDraft(kind: Kind, value: unknown): Draft {
  const path = `drafts.${kind}`;
  const { constraint, system = '', prompt = '', tests = [] } = objectAt(path, value);
  return {
    constraint: readConstraint(`${path}.constraint`, kind, constraint),
    system: textAt(`${path}.system`, system),
    prompt: textAt(`${path}.prompt`, prompt),
    tests: listAt(`${path}.tests`, tests).map((test, index) => readTest(`${path}.tests[${index}]`, test)),
  };
}

function readConstraint(path: string, kind: Kind, value: unknown): Constraint {
  const stored = objectAt(path, value);
  const options = Object.entries(OPTIONS)
    .filter(([name]) => stored[name] !== undefined)
    .map(([name, choices]) => [name, choiceAt<unknown>(`${path}.${name}`, stored[name], choices)]);
  return { kind, source: textAt(`${path}.source`, stored.source), ...Object.fromEntries(options) };
}

function readTest(path: string, value: unknown): TestString {
  const { text, shouldMatch } = objectAt(path, value);
  return {
    text: textAt(`${path}.text`, text),
    shouldMatch: choiceAt(`${path}.shouldMatch`, shouldMatch, BOOLEANS),
  };
}
