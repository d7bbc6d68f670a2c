import { TextRecogniser } from './automata/text-recogniser.ts';
import { readGbnf } from './frontends/gbnf/index.ts';
import { readJsonSchema, type SchemaOptions } from './frontends/json-schema/index.ts';
import { readLark } from './frontends/lark/index.ts';
import { readWholeRegex } from './frontends/regex/whole-regex.ts';
import { readTools, type ToolOptions } from './frontends/tools/read-tools.ts';
import type { FlatTool, Tool } from './frontends/tools/types.ts';
import { GrammarError, type Diagnostic } from './ir/diagnostic.ts';
import type { RuleSet } from './ir/rule-set.ts';
import { withinStack } from './ir/limits.ts';
import { writeGbnf } from './writers/gbnf/index.ts';
import { writeSample } from './writers/sample/sample-writer.ts';

const LARGEST_KEPT_RECOGNISER_BYTES = 8 << 20;

/** The package's own way into a grammar; the entry does not export it. */
export let ruleSetOf: (grammar: Grammar) => RuleSet;
/** The package's own way to make a grammar from what a front end has read. */
export let grammarOf: (ruleSet: RuleSet, diagnostics: () => Diagnostic[]) => Grammar;

/** A constraint on text, compiled. It is immutable. */
export class Grammar {
  #diagnostics: Diagnostic[] | (() => Diagnostic[]);
  readonly #ruleSet: RuleSet;
  #recogniser: TextRecogniser | undefined;

  static {
    ruleSetOf = (grammar) => grammar.#ruleSet;
    grammarOf = (ruleSet, diagnostics) => new Grammar(ruleSet, diagnostics);
  }

  private constructor(ruleSet: RuleSet, diagnostics: Diagnostic[] | (() => Diagnostic[])) {
    this.#ruleSet = ruleSet;
    this.#diagnostics = diagnostics;
  }

  /** @throws {GrammarError} */
  static fromGbnf(source: string, options?: { root?: string }): Grammar {
    const { root, diagnostics } = readGbnf(source, options?.root ?? 'root');
    if (!root) throw new GrammarError(diagnostics);
    return new Grammar({ root, source }, diagnostics);
  }

  /**
   * Lark, as llguidance and OpenAI's custom tools read it. The output is a sentence of the rule `start`.
   * @throws {GrammarError}
   */
  static fromLark(source: string): Grammar {
    const { ruleSet, diagnostics } = readLark(source);
    if (!ruleSet) throw new GrammarError(diagnostics);
    return new Grammar(ruleSet, diagnostics);
  }

  /**
   * The whole output must match. A string is read as if it had the `u` flag.
   * @throws {GrammarError}
   */
  static fromRegex(pattern: string | RegExp): Grammar {
    const { ruleSet, diagnostics } = readWholeRegex(pattern);
    if (!ruleSet) throw new GrammarError(diagnostics);
    return new Grammar(ruleSet, diagnostics);
  }

  /**
   * A string is the schema's JSON text.
   * @throws {GrammarError} for whatever cannot be enforced, with its keyword and pointer.
   */
  static fromJsonSchema(schema: object | boolean | string, options: SchemaOptions = {}): Grammar {
    const { ruleSet, diagnostics } = readJsonSchema(schema, options);
    return new Grammar(ruleSet, diagnostics);
  }

  /**
   * One call to one of the tools, or several if `parallel`, with arguments that fit the tool's schema.
   * @throws {GrammarError} naming each faulty tool and the path in its schema.
   */
  static fromTools(tools: readonly (Tool | FlatTool)[], options: ToolOptions): Grammar {
    const { ruleSet, diagnostics } = readTools(tools, options);
    return new Grammar(ruleSet, diagnostics);
  }

  /** The warnings and notes found while reading it. */
  get diagnostics(): readonly Diagnostic[] {
    if (typeof this.#diagnostics === 'function') this.#diagnostics = this.#diagnostics();
    return this.#diagnostics;
  }

  /**
   * Whether the whole of `text` is a sentence.
   * @throws {GrammarError} past the limits on work and states.
   */
  accepts(text: string): boolean {
    return withinStack(() => {
      const recogniser = this.#recogniser ?? new TextRecogniser(this.#ruleSet);
      // One that throws may be left half-way through a step.
      this.#recogniser = undefined;
      const isSentence = recogniser.accepts(text);
      if (recogniser.bytes <= LARGEST_KEPT_RECOGNISER_BYTES) this.#recogniser = recogniser;
      return isSentence;
    });
  }

  /**
   * A short, readable sentence: the same one for the same seed, and a random one without.
   * @throws {GrammarError} if every sentence is very long or needs a token id.
   */
  sample(options: { seed?: number } = {}): string {
    return writeSample(this.#ruleSet.root, options.seed);
  }

  /**
   * GBNF with the same sentences, which llama.cpp loads. A schema's keys keep their declared order, unless
   * `keyOrder: 'any'` was asked for; a comment then says so.
   * @throws {GrammarError} if there is none within the export limits.
   */
  toGbnf(): string {
    return writeGbnf(this.#ruleSet.root);
  }
}

/** Every fault in a GBNF source, errors first. Never throws. */
export function checkGbnf(source: string): Diagnostic[] {
  return readGbnf(source, 'root').diagnostics;
}
