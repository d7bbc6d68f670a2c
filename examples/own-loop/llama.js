/** A plain Llama forward pass. It stands for your own runtime: anything that turns tokens into logits. */
export class Llama {
  #config;
  #weights;
  /** For each layer, the keys and values of each token so far. */
  #past;
  #state;

  constructor(config, weights) {
    this.#config = config;
    this.#weights = weights;
    this.#past = Array.from({ length: config.num_hidden_layers }, () => []);
  }

  append(token) {
    const size = this.#config.hidden_size;
    let state = this.#weights['model.embed_tokens.weight'].subarray(token * size, (token + 1) * size);
    for (const [layer, past] of this.#past.entries()) {
      const weight = (name) => this.#weights[`model.layers.${layer}.${name}.weight`];

      let input = this.#normalise(state, weight('input_layernorm'));
      const [query, key, value] = ['q', 'k', 'v'].map((name) =>
        multiply(weight(`self_attn.${name}_proj`), input),
      );
      const position = past.length;
      past.push({ keys: this.#rotate(key, position), values: this.#heads(value) });
      state = add(state, multiply(weight('self_attn.o_proj'), attend(this.#rotate(query, position), past)));

      input = this.#normalise(state, weight('post_attention_layernorm'));
      const up = multiply(weight('mlp.up_proj'), input);
      const gated = multiply(weight('mlp.gate_proj'), input).map((x, i) => (x / (1 + Math.exp(-x))) * up[i]);
      state = add(state, multiply(weight('mlp.down_proj'), gated));
    }
    this.#state = this.#normalise(state, this.#weights['model.norm.weight']);
  }

  logits() {
    return multiply(this.#weights['model.embed_tokens.weight'], this.#state);
  }

  #normalise(vector, gains) {
    const size = Math.sqrt(dot(vector, vector) / vector.length + this.#config.rms_norm_eps);
    return vector.map((x, i) => (x / size) * gains[i]);
  }

  #heads(vector) {
    const size = this.#config.hidden_size / this.#config.num_attention_heads;
    return Array.from({ length: vector.length / size }, (_, i) => vector.subarray(i * size, (i + 1) * size));
  }

  /** Rotary position embedding, head by head. */
  #rotate(vector, position) {
    return this.#heads(vector).map((head) => {
      const half = head.length / 2;
      return head.map((x, i) => {
        const angle = position / this.#config.rope_theta ** ((i % half) / half);
        return x * Math.cos(angle) + (i < half ? -head[i + half] : head[i - half]) * Math.sin(angle);
      });
    });
  }
}

function attend(queries, past) {
  const heads = queries.flatMap((query, head) => {
    const group = Math.floor((head * past[0].keys.length) / queries.length);
    const scores = past.map(({ keys }) => dot(query, keys[group]) / Math.sqrt(query.length));
    const shares = scores.map((score) => Math.exp(score - Math.max(...scores)));
    const total = shares.reduce((a, b) => a + b);
    return Array.from(
      query,
      (_, i) => past.reduce((sum, { values }, t) => sum + shares[t] * values[group][i], 0) / total,
    );
  });
  return Float32Array.from(heads);
}

function multiply(matrix, vector) {
  return new Float32Array(matrix.length / vector.length).map((_, row) =>
    dot(vector, matrix, row * vector.length),
  );
}

function add(a, b) {
  return a.map((x, i) => x + b[i]);
}

function dot(a, b, offset = 0) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[offset + i];
  return sum;
}
