import { objectJson, readPlainValue, type PlainValue } from '../../grammar/explain/schema/plain-json.ts';
import { ValueJudge, type ValueFault } from '../../grammar/explain/schema/value-judge.ts';
import { Judge } from '../../grammar/explain/verdict.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { readJsonSchema, type SchemaOptions } from '../../grammar/frontends/json-schema/index.ts';
import { SOURCE_TO_COME } from '../../grammar/frontends/json-schema/options.ts';
import { checkTools } from '../../grammar/frontends/tools/check-tools.ts';
import { compileTools } from '../../grammar/frontends/tools/compile.ts';
import type { CompiledTools } from '../../grammar/frontends/tools/types.ts';
import { repeat, anyOf, sequence } from '../../grammar/ir/build.ts';
import { GrammarError } from '../../grammar/ir/diagnostic.ts';
import type { RuleSet } from '../../grammar/ir/rule-set.ts';
import { fieldsWith, type Constraint } from '../constraint.ts';
import { readDocument } from '../read-document.ts';
import type { Judgement, JudgeText } from './judgement.ts';

/** Whatever a validator would let pass, and not only what a run writes. */
const ANY_LAYOUT: SchemaOptions = {
  whitespace: 'flexible',
  keyOrder: 'any',
  extraProperties: 'allow',
  unsupported: 'ignore',
  source: SOURCE_TO_COME,
};
const NO_ARGUMENTS = { type: 'object', additionalProperties: false };
const SPACE = repeat(anyOf(' \t\r\n'));

/** For a schema or tools with no faults: judges the value that a text spells, or else says where it stops being one. */
export async function valueJudgeOf(constraint: Constraint, asRun: RuleSet): Promise<JudgeText> {
  const isTools = constraint.kind === 'tools';
  const { json } = await readDocument(isTools ? 'tools' : 'schema', constraint.source);
  if (isTools) return callJudgeOf(constraint, json);
  const values = new ValueJudge(json);
  if (constraint.writesYaml) return yamlJudgeOf(values, asRun);
  let texts: Judge | undefined;
  return (text) => {
    const value = readPlainValue(text);
    if (value) return judgementOf(values.faultOf(value));
    return (texts ??= spacedJudgeOf(readJsonSchema(json, ANY_LAYOUT).ruleSet)).verdict(text);
  };
}

async function yamlJudgeOf(values: ValueJudge, asRun: RuleSet): Promise<JudgeText> {
  const { readYaml } = await import('../../grammar/frontends/documents/yaml.ts');
  return (text) => {
    let document: ReturnType<typeof readYaml>;
    try {
      document = readYaml(text, 'The text');
    } catch (error) {
      if (error instanceof GrammarError) return new Judge(asRun).verdict(text);
      throw error;
    }
    const fault = values.faultOf(readPlainValue(document.json) as PlainValue);
    return judgementOf(fault && { ...fault, offset: document.spanOf(fault.pointer)?.from ?? 0 });
  };
}

function callJudgeOf(constraint: Constraint, json: string): JudgeText {
  const { tools: given = [], toolFormat: format = 'json' } = fieldsWith(constraint, json);
  const checked = checkTools(given);
  let last: { key: string; reply: CompiledTools; texts: Judge } | undefined;
  // A second grammar of thousands of schemas would fill the heap, so only the tools that a text names get theirs.
  const grammarFor = (text: string): NonNullable<typeof last> => {
    const isNamed = checked.tools.map((tool) => text.includes(tool.function.name));
    const key = isNamed.join();
    if (last?.key === key) return last;
    const tools = checked.tools.map((tool, index) =>
      isNamed[index] ? tool : { name: tool.function.name, parameters: NO_ARGUMENTS },
    );
    const reply = compileTools({ ...checked, tools, format, choice: 'required', schemaOptions: ANY_LAYOUT });
    return (last = { key, reply, texts: spacedJudgeOf(reply.ruleSet) });
  };
  const argumentJudges = new Map<string, ValueJudge>();
  const argumentJudgeOf = (name: string): ValueJudge => {
    const { parameters = {} } = checked.tools.find((tool) => tool.function.name === name)?.function ?? {};
    const judge =
      argumentJudges.get(name) ??
      new ValueJudge(typeof parameters === 'string' ? parameters : writeExactJson(parameters));
    argumentJudges.set(name, judge);
    return judge;
  };
  return (text) => {
    const { reply, texts } = grammarFor(text);
    const verdict = texts.verdict(text);
    if (verdict.outcome === 'match') return judgementOf(undefined);
    const whole = readPlainValue(text);
    const plainText = whole ? withNameFirst(whole) : text.trim();
    const parser = reply.createParser();
    parser.push(plainText);
    parser.finish(false);
    const [call] = parser.calls;
    const value = call && readPlainValue(call.argumentsText);
    if (!value) return verdict;

    const fault = argumentJudgeOf(call.name).faultOf(value);
    const start = text.indexOf(call.argumentsText);
    if (fault) return judgementOf({ ...fault, offset: start < 0 ? verdict.offset : start + fault.offset });
    const isCall = texts.verdict(plainText.replace(call.argumentsText, () => value.json)).outcome === 'match';
    return isCall ? judgementOf(undefined) : verdict;
  };
}

/** A grammar needs to know the tool before its arguments. */
function withNameFirst({ json, members }: PlainValue): string {
  const name = members.get('name');
  return name ? objectJson(new Map([['name', name], ...members])) : json;
}

function spacedJudgeOf({ root, source, hasEscapes }: RuleSet): Judge {
  const body = sequence([SPACE, root.body, SPACE]);
  return new Judge({ root: { name: root.name, body }, source, hasEscapes });
}

function judgementOf(fault: ValueFault | undefined): Judgement {
  return fault ? { outcome: 'invalid', ...fault } : { outcome: 'valid' };
}
