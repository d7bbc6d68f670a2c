import { findModel } from '../../hub/catalogue.ts';
import { Failure } from '../command/failure.ts';

const REMEDY = 'Give a GGUF file or a checkpoint, such as HuggingFaceTB/SmolLM2-360M-Instruct.';

/** Names what people bring from elsewhere, which the engine would only fail to find. */
export function refuseForeignModel(model: string): void {
  if (/\.ya?ml$/i.test(model)) {
    throw new Failure(
      `error: ${model} holds no weights. ${REMEDY} Add --local-ai ${model} for its settings.`,
    );
  }
  if (findModel(model)?.runtime === 'web-llm')
    throw new Failure(`error: ${model} runs only in a browser. ${REMEDY}`);
}
