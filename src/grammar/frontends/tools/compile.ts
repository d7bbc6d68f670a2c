import { TextRecogniser } from '../../automata/text-recogniser.ts';
import { ANY_TEXT, choice, intersection, quoted, sequence } from '../../ir/build.ts';
import { locate, type Finding } from '../../ir/diagnostic.ts';
import { EMPTY, NOTHING, type Expression } from '../../ir/expression.ts';
import { readJsonSchema, type SchemaOptions } from '../json-schema/index.ts';
import { NARROW_OPTIONS } from '../json-schema/options.ts';
import { readAllArguments, readArguments } from './arguments.ts';
import { checkTools } from './check-tools.ts';
import { localAiNotes } from './localai/block.ts';
import { withPropertiesOrder } from './localai/properties-order.ts';
import { NO_ACTION_ARGUMENTS, planReply, WRAPPED_RESPONSE, type ReplyPlan } from './plan.ts';
import { textBefore, textWithout } from './prose.ts';
import { createReplyParser } from './parsing/reply-parser.ts';
import { SOME_WHITESPACE, spell } from './spell.ts';
import type { ArgumentJudge } from './syntaxes/syntax.ts';
import type { CompiledTools, FlatTool, Tool, ToolSetup } from './types.ts';

const STRING = quoted(ANY_TEXT);

/**
 * The grammar of a whole reply, and its parser.
 * @throws {GrammarError}
 */
export function compileTools(
  given: Omit<ToolSetup, 'tools'> & { tools: readonly (Tool | FlatTool)[] },
): CompiledTools {
  const checked = checkTools(given.tools);
  const setup = withPropertiesOrder({ ...given, tools: checked.tools });
  const list = { tools: setup.tools, schemaPointers: given.schemaPointers ?? checked.schemaPointers };
  const plan = planReply(setup);
  const options: SchemaOptions = { ...NARROW_OPTIONS, ...setup.schemaOptions, as: 'json' };
  const needsCall = !(plan.prose || plan.noAction || plan.hasWrappedResponse || plan.hasPlainAnswer);
  const values = readAllArguments(list, plan.callable, plan.format.syntax, options, needsCall);
  const answer =
    setup.answer && readJsonSchema(setup.answer.source, { ...NARROW_OPTIONS, ...setup.answer.options });
  const body = spellReply(plan, values.texts, answer?.ruleSet.root.body, options);
  const judges = new Map(plan.callable.map((tool) => [tool.function.name, judgeOf(tool, options)]));
  const notes = setup.localAi ? localAiNotes(setup.localAi) : [];
  const warnings = notes.map((message): Finding => ({
    severity: 'warning',
    code: 'localai_ignored',
    message,
  }));
  return {
    ruleSet: { root: { name: 'root', body }, source: '', hasEscapes: true },
    diagnostics: () => [...values.diagnostics(), ...(answer?.diagnostics() ?? []), ...locate(warnings, '')],
    plan,
    createParser: () => createReplyParser(plan, judges, answer !== undefined),
  };
}

function spellReply(
  plan: ReplyPlan,
  texts: ReadonlyMap<string, Expression>,
  answer: Expression | undefined,
  { whitespace }: SchemaOptions,
): Expression {
  const { format, prose, opener, noAction } = plan;
  // Every opener that ends free text must lead on to a call, however it is spaced.
  const flexible = whitespace === 'flexible' || (prose !== undefined && format.isBare === true);
  const fillings = { flexible, response: answer ?? STRING };
  const tools = new Map(texts);
  if (noAction) tools.set(noAction.name, spell(NO_ACTION_ARGUMENTS, fillings));
  const calls = tools.size > 0 ? spell(plan.calls, { ...fillings, tools }) : NOTHING;
  const others = [
    plan.hasWrappedResponse ? spell(WRAPPED_RESPONSE, fillings) : NOTHING,
    plan.hasPlainAnswer && answer ? answer : NOTHING,
  ];
  if (!prose) return choice([calls, ...others]);
  const text = textWithout(opener, plan.isAnchored);
  const before = intersection([prose === 'instead' ? SOME_WHITESPACE : ANY_TEXT, textBefore(opener)]);
  return choice([text, sequence([before, calls, prose === 'around' ? text : EMPTY]), ...others]);
}

/** Few replies need one, so it is compiled when first asked. */
function judgeOf(tool: Tool, options: SchemaOptions): ArgumentJudge {
  let recogniser: TextRecogniser | undefined;
  const compiled = (): TextRecogniser =>
    (recogniser ??= new TextRecogniser(
      readArguments(tool, { ...options, whitespace: 'flexible', keyOrder: 'any' }).ruleSet,
    ));
  return {
    accepts: (json) => compiled().accepts(json),
    acceptsStart: (json) => compiled().accepts(json, 'start'),
  };
}
