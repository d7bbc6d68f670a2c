import { EngineError } from '../../../request/engine-error.ts';
import { GgufError } from '../../../grammar/vocabulary/gguf/cursor.ts';
import type { Metadata } from '../../../grammar/vocabulary/gguf/metadata.ts';
import { readGgufTokens, type GgufTokens } from '../../../grammar/vocabulary/gguf/tokens.ts';
import type { TokenizerFiles } from '../../loaded-model.ts';
import type { Weights } from '../weights.ts';
import { schemeOf } from './schemes.ts';
import { standInTemplate } from './stand-in-templates.ts';

interface TokenizerOptions {
  /** From an Ollama manifest. It tells the family of a file that has no Jinja template. */
  goTemplate?: string;
  /** From an Ollama manifest. Each that spells an added token ends a reply. */
  stop?: string[];
}

/** Phi-3 was trained without the white space that its template writes after its other markers. */
const KEEPS_SPACE_IN_PHI3 = ['<unk>', '<s>', '<|endoftext|>'];

/** Converters mark some of a template's markers as text, so that llama.cpp prints them. A user's text must not become one. */
const MARKER = /^(<\|.*>|<.*\|>|<start_of_turn>)$/;

/** Refuses a tokenizer that is not known here, without reading its tokens. */
export function checkGgufTokenizer({ setting }: Pick<Weights, 'setting'>): void {
  schemeOf(setting);
}

/** A GGUF's tokenizer, chat templates and end tokens, as a checkpoint's files would give them. */
export function ggufTokenizer(
  { setting }: Pick<Weights, 'setting'>,
  options: TokenizerOptions = {},
): TokenizerFiles {
  try {
    return readTokenizer(setting, options);
  } catch (error) {
    if (!(error instanceof GgufError)) throw error;
    throw new EngineError('model_damaged', `${error.message} Download or convert it again.`);
  }
}

function readTokenizer(setting: Metadata, { goTemplate, stop }: TokenizerOptions): TokenizerFiles {
  const scheme = schemeOf(setting);
  const { pieces, added, eog } = readGgufTokens(setting);
  const [bos, eos] = (['bos', 'eos'] as const).map((name) => {
    const id = setting(`tokenizer.ggml.${name}_token_id`) ?? scheme.defaultIds?.[name];
    return (typeof id === 'number' && pieces[id]) || undefined;
  });
  const leadingBos = scheme.addsBos ? bos : undefined;

  const vocab: Record<string, number> = Object.create(null);
  pieces.forEach((piece, id) => piece && (vocab[piece] = id));
  const tokenizerJson = {
    ...scheme.steps,
    model: { type: 'BPE', vocab, ...scheme.readModel(pieces.length) },
    added_tokens: addedTokensOf(setting, added),
    post_processor: leadingBos ? prepending(leadingBos) : null,
  };

  const stated = (name: string): string | undefined => templateAt(setting, `tokenizer.chat_template${name}`);
  const spellings = added.map(({ content }) => content);
  const sources = {
    default: stated('') ?? standInTemplate(spellings, goTemplate),
    tool_use: stated('.tool_use'),
  };
  const templates = Object.entries(sources).flatMap(([name, source]) =>
    source ? { name, template: withBos(source, leadingBos) } : [],
  );
  const chat_template = sources.tool_use ? templates : templates[0]?.template;
  return {
    tokenizerJson,
    tokenizerConfig: { bos_token: bos, eos_token: eos, chat_template },
    endTokens: [
      ...new Set([...eog, ...added.flatMap(({ id, content }) => (stop?.includes(content) ? id : []))]),
    ],
  };
}

function addedTokensOf(setting: Metadata, added: GgufTokens['added']): object[] {
  const isPhi3 = setting('general.architecture') === 'phi3' && setting('tokenizer.ggml.model') === 'llama';
  return added.map((token) => ({
    ...token,
    special: token.special || MARKER.test(token.content),
    normalized: false,
    rstrip: isPhi3 && !KEEPS_SPACE_IN_PHI3.includes(token.content),
  }));
}

function prepending(token: string): object {
  const single = [{ SpecialToken: { id: token, type_id: 0 } }, { Sequence: { id: 'A', type_id: 0 } }];
  return { type: 'TemplateProcessing', single, pair: single };
}

function templateAt(setting: Metadata, key: string): string | undefined {
  const source = setting(key) ?? '';
  if (typeof source !== 'string') throw new GgufError(`This GGUF file is damaged: its ${key} is not text.`);
  // Jinja reads any line ending as a line feed.
  return source.replace(/\r\n?/g, '\n') || undefined;
}

/** llama.cpp adds the BOS itself, so some makers of GGUF files take it out of the template. */
function withBos(template: string, bos: string | undefined): string {
  return !bos || template.includes('bos_token') || template.includes(bos)
    ? template
    : `{{ bos_token }}${template}`;
}
