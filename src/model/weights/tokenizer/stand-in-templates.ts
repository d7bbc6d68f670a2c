import { EngineError } from '../../../request/engine-error.ts';

/** The turns of a family whose file has no Jinja template. None knows tools, so those are told in plain words. */
interface StandIn {
  /** Any text of the family's has these. */
  markers: string[];
  template: string;
}

interface Turns {
  /** Jinja expressions for what goes round a message. The first may use `role`. */
  open: string;
  close: string;
  assistant?: string;
  hasNoSystemRole?: boolean;
  /** Jinja that follows the opening of the reply. */
  afterOpening?: string;
}

function turns({ open, close, assistant = 'assistant', hasNoSystemRole, afterOpening = '' }: Turns): string {
  return (
    `{% for message in messages${hasNoSystemRole ? " if message.role != 'system'" : ''} %}` +
    `{% set role = '${assistant}' if message.role == 'assistant' else message.role %}` +
    `{{ ${open} + message.content + ${close} }}{% endfor %}` +
    `{% if add_generation_prompt %}{% set role = '${assistant}' %}{{ ${open} }}${afterOpening}{% endif %}`
  );
}

const chatMl = { open: "'<|im_start|>' + role + '\\n'", close: "'<|im_end|>\\n'" };

/** The first that fits is taken. A fine-tune that adds ChatML's tokens to another family's speaks ChatML. */
const STAND_INS: StandIn[] = [
  {
    markers: ['<|im_start|>', '<|im_sep|>'],
    template: turns({ open: "'<|im_start|>' + role + '<|im_sep|>'", close: "'<|im_end|>'" }),
  },
  {
    markers: ['<|im_start|>', '</think>'],
    template: turns({
      ...chatMl,
      afterOpening: "{{ '<think>\\n' if enable_thinking else '<think>\\n\\n</think>\\n\\n' }}",
    }),
  },
  { markers: ['<|im_start|>'], template: turns(chatMl) },
  {
    markers: ['<|start_header_id|>'],
    template: turns({
      open: "'<|start_header_id|>' + role + '<|end_header_id|>\\n\\n'",
      close: "'<|eot_id|>'",
    }),
  },
  {
    markers: ['<|turn>'],
    template:
      "{% if enable_thinking %}{% set rest = messages[0].role == 'system' %}" +
      "{% set messages = [{'role': 'system', 'content': '<|think|>\\n' + (messages[0].content if rest else '')}]" +
      ' + (messages[1:] if rest else messages) %}{% endif %}{# It reasons from <|channel>thought to <channel|>. #}' +
      turns({ open: "'<|turn>' + role + '\\n'", close: "'<turn|>\\n'", assistant: 'model' }),
  },
  {
    markers: ['<start_of_turn>'],
    template: turns({
      open: "'<start_of_turn>' + role + '\\n'",
      close: "'<end_of_turn>\\n'",
      assistant: 'model',
      hasNoSystemRole: true,
    }),
  },
  {
    markers: ['<|start_of_role|>'],
    template: turns({
      open: "'<|start_of_role|>' + role + '<|end_of_role|>'",
      close: "'<|end_of_text|>\\n'",
    }),
  },
  {
    markers: ['<|assistant|>', '<|end|>'],
    template: turns({ open: "'<|' + role + '|>\\n'", close: "'<|end|>\\n'" }),
  },
  {
    markers: ['<|assistant|>'],
    template: turns({ open: "'<|' + role + '|>\\n'", close: "eos_token + '\\n'" }),
  },
  {
    markers: ['[INST]'],
    template:
      "{% for message in messages if message.role != 'system' %}{% if message.role == 'assistant' %}" +
      "{{ message.content + eos_token }}{% else %}{{ '[INST] ' + message.content + ' [/INST]' }}{% endif %}{% endfor %}",
  },
];

/**
 * A template for the family that Ollama's Go template writes for, or else whose tokens the file has. Undefined
 * for a model that shows no sign of having learnt to chat.
 */
export function standInTemplate(addedTokens: string[], goTemplate = ''): string | undefined {
  const fitting = (has: (marker: string) => boolean): string | undefined =>
    STAND_INS.find(({ markers }) => markers.every(has))?.template;
  // Where Ollama writes the turns in code, as for Qwen3.5, the template is a bare {{ .Prompt }}.
  const goText = goTemplate.replace(/\{\{[^]*?\}\}/g, '').trim();
  if (goText === '') return fitting((marker) => addedTokens.includes(marker));
  const template = fitting((marker) => goText.includes(marker));
  if (template) return template;
  throw new EngineError(
    'model_unsupported',
    "This model cannot be run: its file has no tokenizer.chat_template, and Ollama's template for it is of a " +
      'family that Bridle does not know. Choose a GGUF of the model that a recent llama.cpp converted.',
  );
}
