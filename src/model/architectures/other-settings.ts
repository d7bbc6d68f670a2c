import type { ArchitectureSettings } from './settings.ts';

/** Each changes the logits of the architectures that have it, unless it has one of these values. */
const IDLE_VALUES: Record<string, unknown[]> = {
  embedding_scale: [0, 1],
  residual_scale: [0, 1],
  logit_scale: [0, 1],
  attn_logit_softcapping: [0],
  final_logit_softcapping: [0],
  embedding_length_per_layer_input: [0],
  num_loops: [1],
  use_parallel_residual: [false],
  'attention.scale': [0],
  'attention.output_scale': [0, 1],
  'attention.value_scale': [0, 1],
  'attention.clamp_kqv': [0],
  'attention.max_alibi_bias': [0],
  'attention.temperature_scale': [0],
  'attention.shared_kv_layers': [0],
  'rope.scaling.alpha': [0],
};

export function refuseOtherKinds(settings: ArchitectureSettings): void {
  settings.expect('expert_count', 0, 'and Bridle runs no mixture of experts');
  settings.expect('attention.causal', true, 'so it does not write text token by token');
  settings.expect('pooling_type', 0, 'so it embeds or ranks text, and writes none');
}

/** A setting that the family did not ask for belongs to a variant, whose logits would come out wrong. */
export function refuseUnusedSettings(settings: ArchitectureSettings, contextSize: number): void {
  const reason = 'which this architecture does not use in Bridle';
  for (const [key, idle] of Object.entries(IDLE_VALUES)) {
    if (!settings.wasAsked(key) && !idle.includes(settings.value(key) ?? idle[0])) {
      throw settings.unsupported(key, reason);
    }
  }
  const window = 'attention.sliding_window';
  if (!settings.wasAsked(window) && settings.isOn(window) && settings.count(window) < contextSize) {
    throw settings.unsupported(window, `${reason}, so its context can be no longer than that`);
  }
}
