/** One constraint, with valid outputs as token ids. */
export interface Case {
  id: string;
  kind: 'gbnf' | 'schema';
  source: string;
  instances: number[][];
}

/** All times are in microseconds. */
export interface CaseTimes {
  /** From the constraint's text to the first mask. */
  firstMask: number;
  /** For each instance and token: the mask, and accepting the token. */
  instances: number[][];
}

export interface Run {
  setUp: number;
  /** Null where the engine refused the constraint or one of its instances. */
  cases: (CaseTimes | null)[];
}

/** Llama 3.1's `<|eot_id|>`. */
export const END_TOKEN = 128009;
