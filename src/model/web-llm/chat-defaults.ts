import { addedTokensOf } from '../../grammar/vocabulary/tokenizer-json.ts';
import type { JsonObject } from '../../hub/model-folder.ts';

/** For an MLC repository that lacks the model's template. Plain ChatML could not turn thinking off. */
export const QWEN3_TEMPLATE =
  "{% for message in messages %}{{ '<|im_start|>' + message.role + '\\n' + message.content + '<|im_end|>\\n' }}" +
  "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\\n' }}" +
  "{% if enable_thinking is false %}{{ '<think>\\n\\n</think>\\n\\n' }}{% endif %}{% endif %}";

const END_TOKENS = ['<|im_end|>', '<|endoftext|>', '<|eot_id|>', '<|eom_id|>', '<|end_of_text|>'];

/** Looked up by name, because the stop ids in MLC's configuration come from a preset and can be wrong. */
export function endTokensIn(tokenizerJson: JsonObject): number[] {
  return addedTokensOf(tokenizerJson)
    .filter(({ content }) => END_TOKENS.includes(content))
    .map(({ id }) => id);
}
