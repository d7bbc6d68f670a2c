/** One constraint, with valid outputs as token ids. Each output closes with the end token. */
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

/** Why a case has no times: the engine refused its constraint, refused a valid token, ran too long or crashed. */
export const FAILURES = ['refused', 'rejected', 'timed out', 'crashed'] as const;
export type Outcome = CaseTimes | (typeof FAILURES)[number];

/** What an engine reports, in order: the time that its vocabulary took, then each case. */
export type Progress = { setUp: number } | { outcome: Outcome };

export interface Run {
  setUp: number;
  ids: string[];
  outcomes: Outcome[];
}

/** Llama 3.1's `<|eot_id|>`. */
export const END_TOKEN = 128009;

export const microsSince = (startMs: number): number => 1000 * (performance.now() - startMs);
