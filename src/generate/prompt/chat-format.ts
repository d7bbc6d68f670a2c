import { field, invalidRequest, words } from '../../request/wording.ts';
import { EngineError } from '../../request/engine-error.ts';
import { ENDS_OF_CALLS, type ToolFormatName, type ToolSetup } from '../../grammar/frontends/tools/index.ts';
import { Vocabulary } from '../../grammar/index.ts';
import { verbatimDecoder } from '../../grammar/vocabulary/utf8.ts';
import { CHATML, ChatTemplate, type Rendered } from './chat-template.ts';
import type { Message } from '../../request/message.ts';
import type { Fits } from './outline/write-outline.ts';
import { quoteAll, quoteTool, quoterOf } from './quoting.ts';
import type { ReasoningStyle } from './reasoning-style.ts';
import { TextTokenizer } from './text-tokenizer.ts';
import { ToolTemplate } from './tool-template.ts';
import { isRecord } from '../../request/is-record.ts';

export interface ChatFormatSources {
  tokenizerJson: object;
  tokenizerConfig: TokenizerConfig;
  /** From the model's own configuration; the tokenizer's and the template's are added. */
  endTokens: readonly number[];
  weights?: { count: number };
}

/** Models of up to this many weights were seen to pick a code by its place in a list, and not by its description. */
const SMALL_MODEL = 2e9;

/** How one model reads a conversation: its template, its tokenizer and its vocabulary. */
export class ChatFormat {
  readonly vocabulary: Vocabulary;
  readonly bosToken: string;
  readonly eosToken: string;
  /** Keeps the spellings of control tokens in a text from becoming those tokens. */
  readonly quote: (text: string) => string;
  /** The source of the variant for tools, if the model has one. */
  readonly toolTemplateSource: string | undefined;
  /** Whether it is taken to be able to answer with a code that a list explains. */
  readonly looksUpCodes: boolean;
  readonly #tokenizer: TextTokenizer;
  readonly #template: ChatTemplate;
  readonly #openToolTemplate: () => ToolTemplate;
  #toolTemplate: ToolTemplate | undefined;

  constructor({ tokenizerJson, tokenizerConfig, endTokens, weights }: ChatFormatSources, logitCount: number) {
    const tokenizer = new TextTokenizer(tokenizerJson, tokenizerConfig);
    const namedTokens = namedTokensOf(tokenizerConfig);
    const { bos_token: bos, eos_token: eos } = namedTokens;
    const fallback = bos && tokenizer.prepends(bos) ? `{{ bos_token }}${CHATML}` : CHATML;
    const template = new ChatTemplate(templateSourceOf(tokenizerConfig) ?? fallback, namedTokens);
    const toolSource = templateSourceOf(tokenizerConfig, 'tool_use');

    const ends = [
      ...endTokens,
      eos ? tokenizer.idOf(eos) : undefined,
      endOfTurnToken(template, tokenizer),
      ...endOfCallsTokens(toolSource ?? template.source, tokenizer),
    ];
    const eog = [...new Set(ends)].filter((id): id is number => id !== undefined && id < logitCount);
    if (eog.length === 0) {
      throw new EngineError(
        'model_unsupported',
        'The model names no end token, so it could never finish a reply.',
      );
    }
    const vocabulary = Vocabulary.fromTokenizerJson(tokenizerJson, { eog, size: logitCount, warmUp: false });
    const controls = [...tokenizer.addedTokens].filter(
      ([id]) => id >= logitCount || vocabulary.isControl(id) || vocabulary.isEnd(id),
    );

    this.vocabulary = vocabulary;
    this.looksUpCodes = (weights?.count ?? 0) > SMALL_MODEL;
    this.#tokenizer = tokenizer;
    this.#template = template;
    this.bosToken = bos ?? '';
    this.eosToken = eos ?? '';
    this.toolTemplateSource = toolSource;
    this.#openToolTemplate = () =>
      new ToolTemplate(toolSource ? new ChatTemplate(toolSource, namedTokens) : template, template);
    this.quote = quoterOf(controls.map(([, spelling]) => spelling));
  }

  get templateSource(): string {
    return this.#template.source;
  }

  get reasoningStyle(): ReasoningStyle | undefined {
    return this.#template.reasoningStyle;
  }

  get toolFormat(): ToolFormatName {
    return this.#tools.format;
  }

  get #tools(): ToolTemplate {
    return (this.#toolTemplate ??= this.#openToolTemplate());
  }

  /** Only the template can write control tokens: their spellings in a message or a tool are quoted. */
  render(messages: readonly Message[], thinking: boolean, setup?: ToolSetup, fits?: Fits): Rendered {
    const quote = <T>(data: T): T => quoteAll(data, this.quote);
    return setup
      ? this.#tools.render(
          quote(messages),
          thinking,
          {
            ...setup,
            tools: setup.tools.map((tool) => quoteTool(tool, this.quote)),
            answer: quote(setup.answer),
          },
          fits,
        )
      : this.#template.render(quote(messages), thinking);
  }

  /** For output text: a control token's spelling stays text. */
  encodeText(text: string): number[] {
    return this.#tokenizer.encode(this.quote(text));
  }

  /** For text that names tokens, as in a logit bias: a control token's spelling means that token. */
  tokensOf(text: string): number[] {
    return this.#tokenizer.encode(text);
  }

  /** Control tokens are spelled out. */
  textOf(tokens: readonly number[]): string {
    const bytes = Uint8Array.from(tokens.flatMap((id) => [...this.vocabulary.bytesOf(id)]));
    return verbatimDecoder().decode(bytes);
  }

  /** Starts `tokens` with one BOS, if the tokenizer would. */
  withBos(tokens: number[]): number[] {
    const bos = this.#tokenizer.prepends(this.bosToken) ? this.#tokenizer.idOf(this.bosToken) : undefined;
    return bos === undefined || tokens[0] === bos ? tokens : [bos, ...tokens];
  }

  addedTokenAtStartOf(text: string): { id: number; spelling: string } | undefined {
    const id = this.tokensOf(text).find((token) => this.#tokenizer.addedTokens.has(token));
    const spelling = id === undefined ? undefined : this.#tokenizer.addedTokens.get(id);
    return id !== undefined && spelling && text.startsWith(spelling) ? { id, spelling } : undefined;
  }

  checkIds(name: string, tokens: readonly number[]): void {
    const { size } = this.vocabulary;
    const stray = tokens.findIndex((id) => !Number.isInteger(id) || id < 0 || id >= size);
    if (stray !== -1)
      throw invalidRequest(
        words`${field(name)} names token ${tokens[stray]}, but the model's last is ${size - 1}.`,
      );
  }
}

/** Many checkpoints leave the token that their template ends a turn with out of every config file. */
function endOfTurnToken(template: ChatTemplate, tokenizer: TextTokenizer): number | undefined {
  const [first] = tokenizer.encode(template.textAfterReply()?.trimStart() ?? '');
  return tokenizer.addedTokens.has(first) ? first : undefined;
}

function endOfCallsTokens(template: string, tokenizer: TextTokenizer): number[] {
  return [...tokenizer.addedTokens]
    .filter(([, spelling]) => ENDS_OF_CALLS.includes(spelling) && template.includes(spelling))
    .map(([id]) => id);
}

export type TokenizerConfig = Record<string, unknown>;

/** `bos_token`, `eos_token` and the like. A config gives each as a string or as `{ content }`. */
function namedTokensOf(config: TokenizerConfig): Record<string, string | undefined> {
  const spellings = Object.entries(config)
    .filter(([name]) => name.endsWith('_token'))
    .map(([name, token]) => [name, isRecord(token) ? token.content : token]);
  return Object.fromEntries(spellings.filter(([, spelling]) => typeof spelling === 'string'));
}

/** A config holds one template, a list of named ones, or none. */
function templateSourceOf(
  { chat_template: templates }: TokenizerConfig,
  name = 'default',
): string | undefined {
  const source: unknown = Array.isArray(templates)
    ? templates.find((entry) => entry?.name === name)?.template
    : templates;
  return typeof source === 'string' && source !== '' ? source : undefined;
}
