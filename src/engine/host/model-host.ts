import { nextTask } from '../../async/next-task.ts';
import { ChatFormat } from '../../generate/prompt/chat-format.ts';
import { unquote } from '../../generate/prompt/quoting.ts';
import { choose } from '../../generate/choose/choose.ts';
import { compileReply, replySpecOf, toolSetupOf, type CompiledReply } from '../../generate/compile-reply.ts';
import { decode } from '../../generate/decode/decode.ts';
import { JobFactory } from '../../generate/job-factory.ts';
import { promptOf, renderConversation } from '../../generate/prompt/prompt.ts';
import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';
import { cacheOf } from '../../grammar/vocabulary.ts';
import { warmUp } from '../../grammar/warm-up/warm-up.ts';
import type { ChooseResult } from '../../request/choose.ts';
import type { ParsedChooseRequest } from '../../request/parse/parse-choose.ts';
import type { ParsedRequest } from '../../request/parse/parse-request.ts';
import type { Completion } from '../../request/result.ts';
import type { LoadedModel } from '../../model/loaded-model.ts';
import type { TokenizeOptions } from '../../request/parse/parse-tokenize.ts';
import type { Detokenized, ModelInfo, ModelProperties } from '../engine.ts';
import type { Host, HostResult, StreamListener } from './host.ts';

/** A loaded model in this thread. */
export class ModelHost implements Host {
  hasEnded = false;
  readonly #loaded: Pick<LoadedModel, 'id' | 'runtime' | 'placement' | 'sequence' | 'weights'>;
  readonly #format: ChatFormat;
  readonly #jobs: JobFactory;
  /** So that a run of requests with one constraint compiles it once. */
  #lastCompiled: { key: string; compiled: CompiledReply } | undefined;
  /** Settles once the model's latest work is over. */
  #working: Promise<unknown> | undefined;

  constructor(loaded: LoadedModel) {
    const { id, runtime, placement, sequence, weights } = loaded;
    this.#loaded = { id, runtime, placement, sequence, weights };
    this.#format = new ChatFormat(loaded, sequence.logitCount);
    this.#jobs = new JobFactory(this.#format, sequence.contextSize);
    void this.#warmUp();
  }

  get model(): ModelInfo {
    const { id, runtime, placement, sequence } = this.#loaded;
    return { id, runtime, ...placement(), contextSize: sequence.contextSize };
  }

  async generate(request: ParsedRequest, signal: AbortSignal, onEvent: StreamListener): Promise<HostResult> {
    signal.throwIfAborted();
    const compiled = this.#compile(request);
    const job = this.#jobs.create(request, compiled);
    const completion = await this.#work(decode(job, this.#loaded.sequence, signal, onEvent));
    return {
      ...completion,
      ...(request.trace && job.tools && { toolFormat: toolSetupOf(request, this.#format).format }),
      warnings: [
        ...structuredClone(
          compiled?.grammar.diagnostics.filter(({ severity }) => severity === 'warning') ?? [],
        ),
        ...completion.warnings,
      ],
      hasValue: hasValue(request, completion, (text) => job.start.matcher?.isSentence(text) ?? true),
    };
  }

  choose(request: ParsedChooseRequest, signal: AbortSignal): Promise<ChooseResult> {
    return this.#work(choose(request, this.#format, this.#loaded.sequence, signal));
  }

  async properties(): Promise<ModelProperties> {
    const { templateSource, bosToken, eosToken, vocabulary, toolFormat, reasoningStyle } = this.#format;
    return {
      chatTemplate: templateSource,
      toolTemplate: this.#format.toolTemplateSource,
      bosToken,
      eosToken,
      vocabularySize: vocabulary.size,
      toolFormat,
      canReason: reasoningStyle !== undefined,
      weights: this.#loaded.weights,
    };
  }

  async tokenize(text: string, { addSpecial, parseSpecial = true }: TokenizeOptions = {}): Promise<number[]> {
    const tokens = parseSpecial ? this.#format.tokensOf(text) : this.#format.encodeText(text);
    return addSpecial ? this.#format.withBos(tokens) : tokens;
  }

  async detokenize(tokens: readonly number[]): Promise<Detokenized> {
    const format = this.#format;
    format.checkIds('tokens', tokens);
    return { text: format.textOf(tokens), pieces: tokens.map((id) => [...format.vocabulary.bytesOf(id)]) };
  }

  async applyTemplate(request: ParsedRequest): Promise<string> {
    // Only a sound schema and sound tools can be written into a prompt.
    this.#compile(request);
    const format = this.#format;
    if (request.completion) return format.textOf(promptOf(request, format, this.model.contextSize).tokens);
    return unquote(renderConversation(request, format, this.model.contextSize).text);
  }

  end(): Promise<void> {
    this.hasEnded = true;
    return this.#loaded.sequence.dispose();
  }

  #work<Result>(work: Promise<Result>): Promise<Result> {
    this.#working = Promise.allSettled([work]);
    return work;
  }

  /** In short steps while the model is idle, so that it is no slower. The first constraint takes over the work. */
  async #warmUp(): Promise<void> {
    const steps = warmUp(cacheOf(this.#format.vocabulary));
    do await Promise.resolve(this.#working).then(nextTask);
    while (!this.hasEnded && !this.#lastCompiled && !steps.next().done);
  }

  #compile(request: ParsedRequest): CompiledReply | undefined {
    const spec = replySpecOf(request, this.#format);
    if (!spec) return undefined;
    const key = writeExactJson(spec);
    if (this.#lastCompiled?.key !== key) this.#lastCompiled = { key, compiled: compileReply(spec) };
    return this.#lastCompiled.compiled;
  }
}

function hasValue(
  { constraint, tools }: ParsedRequest,
  { text, finishReason, steered, toolCalls = [] }: Completion,
  isSentence: (text: string) => boolean,
): boolean {
  if (constraint?.kind !== 'schema' || toolCalls.length > 0) return false;
  // That a cut-off text parses is not enough: YAML does with required keys missing.
  return finishReason === 'stop' || (tools.tools.length > 0 ? steered === true : isSentence(text));
}
