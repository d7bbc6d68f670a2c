const FLOAT32_MAX = 3.4028234e38;

/** Changes a finite logit and keeps it finite, so that an extreme setting never looks like a broken model. */
export function adjustLogit(logits: Float32Array, id: number, adjusted: number): void {
  if (Number.isFinite(logits[id])) logits[id] = Math.max(-FLOAT32_MAX, Math.min(adjusted, FLOAT32_MAX));
}
