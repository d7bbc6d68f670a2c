import type { GenerateRequest } from '../../request/request.ts';

/** The fields of a request that last from one prompt to the next. */
export type Settings = Omit<GenerateRequest, 'prompt' | 'messages' | 'completion' | 'signal'>;

/** One generation setting, as a flag and for `/set parameter`. */
export interface Parameter {
  field: keyof Settings;
  /** llama.cpp's flag first, then its other names and Ollama's. */
  names: string[];
  short?: string;
  /** A list is given once for each item; a sequence is one value with separators. */
  type: 'number' | 'word' | 'switch' | 'list' | 'sequence' | 'bias';
  help: string;
}

function number(field: Parameter['field'], names: string, help: string, short?: string): Parameter {
  return { field, names: names.split(' '), short, type: 'number', help };
}

export const PARAMETERS: readonly Parameter[] = [
  number(
    'maxTokens',
    'n-predict predict num-predict max-tokens',
    'the most tokens; -1 fills the context',
    'n',
  ),
  number('seed', 'seed', '-1 is random', 's'),
  number('temperature', 'temp temperature', '0 always takes the likeliest token'),
  number('topK', 'top-k', '0 is off'),
  number('topP', 'top-p', '1 is off'),
  number('minP', 'min-p', '0 is off'),
  number('typicalP', 'typical typical-p', '1 is off'),
  number('topNSigma', 'top-n-sigma top-nsigma', '-1 is off'),
  number('minKeep', 'min-keep', 'the fewest tokens that a sampler leaves'),
  number('repeatPenalty', 'repeat-penalty', '1 is off'),
  number('repeatLastN', 'repeat-last-n', 'how far back penalties look; -1 is all'),
  number('presencePenalty', 'presence-penalty', '0 is off'),
  number('frequencyPenalty', 'frequency-penalty', '0 is off'),
  number('xtcProbability', 'xtc-probability', '0 is off'),
  number('xtcThreshold', 'xtc-threshold', 'XTC drops tokens likelier than this'),
  number('dryMultiplier', 'dry-multiplier', '0 is off'),
  number('dryBase', 'dry-base', 'how fast the DRY penalty grows'),
  number('dryAllowedLength', 'dry-allowed-length', 'repeats shorter than this are free'),
  number('dryPenaltyLastN', 'dry-penalty-last-n', 'how far back DRY looks; -1 is all'),
  {
    field: 'drySequenceBreakers',
    names: ['dry-sequence-breaker', 'dry-sequence-breakers'],
    type: 'list',
    help: 'ends a repeat; repeatable',
  },
  number('dynatempRange', 'dynatemp-range', '0 is off'),
  number('dynatempExponent', 'dynatemp-exp dynatemp-exponent', 'the curve of dynamic temperature'),
  number('mirostat', 'mirostat', '0 (off), 1 or 2'),
  number('mirostatTau', 'mirostat-ent mirostat-tau', 'the target entropy'),
  number('mirostatEta', 'mirostat-lr mirostat-eta', 'the learning rate'),
  { field: 'samplers', names: ['samplers'], type: 'sequence', help: 'their order, as "top_k;temperature"' },
  { field: 'logitBias', names: ['logit-bias'], short: 'l', type: 'bias', help: '15043+1, 2-inf; repeatable' },
  {
    field: 'stop',
    names: ['stop', 'reverse-prompt'],
    short: 'r',
    type: 'list',
    help: 'ends the output; repeatable',
  },
  { field: 'ignoreEos', names: ['ignore-eos'], type: 'switch', help: 'write on while the output can' },
  { field: 'thinking', names: ['think'], type: 'switch', help: 'let a reasoning model think first' },
  number('reasoningBudget', 'reasoning-budget', 'the most tokens of reasoning'),
  {
    field: 'whenOverruled',
    names: ['when-overruled'],
    type: 'word',
    help: 'if no valid value is what the model meant: auto, fail or report',
  },
];

/** Ollama writes `top_k` where a flag has `top-k`. */
export function findParameter(name: string): Parameter | undefined {
  return PARAMETERS.find(({ names }) => names.includes(name.replaceAll('_', '-')));
}
