import { EngineError } from '../errors/engine-error.ts';
import { Vocabulary } from '../grammar/index.ts';
import { CHATML, ChatTemplate } from './chat-template.ts';
import type { Message } from './message.ts';
import { quoterOf } from './quoting.ts';
import { TextTokenizer } from './text-tokenizer.ts';
import { namedTokensOf, templateSourceOf, type TokenizerConfig } from './tokenizer-config.ts';

export interface ChatFormatSources {
  tokenizerJson: object;
  tokenizerConfig: TokenizerConfig;
  /** From the model's own configuration; the tokenizer's and the template's are added. */
  endTokens: readonly number[];
}

/** How one model reads a conversation: its template, its tokenizer and its vocabulary. */
export class ChatFormat {
  readonly vocabulary: Vocabulary;
  readonly #tokenizer: TextTokenizer;
  readonly #template: ChatTemplate;
  readonly #quoteControlTokens: (text: string) => string;

  constructor({ tokenizerJson, tokenizerConfig, endTokens }: ChatFormatSources, logitCount: number) {
    const tokenizer = new TextTokenizer(tokenizerJson, tokenizerConfig);
    const namedTokens = namedTokensOf(tokenizerConfig);
    const { bos_token: bos, eos_token: eos } = namedTokens;
    const fallback = bos && tokenizer.prepends(bos) ? `{{ bos_token }}${CHATML}` : CHATML;
    const template = new ChatTemplate(templateSourceOf(tokenizerConfig) ?? fallback, namedTokens);

    const ends = [...endTokens, eos ? tokenizer.idOf(eos) : undefined, endOfTurnToken(template, tokenizer)];
    const eog = [...new Set(ends)].filter((id): id is number => id !== undefined && id < logitCount);
    if (eog.length === 0) {
      throw new EngineError(
        'model_unsupported',
        'The model names no end token, so it could never finish a reply.',
      );
    }
    const vocabulary = Vocabulary.fromTokenizerJson(tokenizerJson, { eog, size: logitCount });
    const controls = [...tokenizer.addedTokens].filter(
      ([id]) => id >= logitCount || vocabulary.isControl(id) || vocabulary.isEnd(id),
    );

    this.vocabulary = vocabulary;
    this.#tokenizer = tokenizer;
    this.#template = template;
    this.#quoteControlTokens = quoterOf(controls.map(([, spelling]) => spelling));
  }

  /** Only the template can write control tokens: their spellings in a message stay plain text. */
  encodePrompt(messages: readonly Message[], thinking: boolean): number[] {
    const quoted = messages.map(({ role, content }) => ({
      role,
      content: this.#quoteControlTokens(content),
    }));
    return this.#tokenizer.encode(this.#template.render(quoted, thinking));
  }

  /** For output text: a control token's spelling stays text. */
  encodeText(text: string): number[] {
    return this.#tokenizer.encode(this.#quoteControlTokens(text));
  }

  /** For text that names tokens, as in a logit bias: a control token's spelling means that token. */
  tokensOf(text: string): number[] {
    return this.#tokenizer.encode(text);
  }
}

/** Many checkpoints leave the token that their template ends a turn with out of every config file. */
function endOfTurnToken(template: ChatTemplate, tokenizer: TextTokenizer): number | undefined {
  const [first] = tokenizer.encode(template.textAfterReply()?.trimStart() ?? '');
  return tokenizer.addedTokens.has(first) ? first : undefined;
}
