import type { Tone } from '../controls/tone.ts';

/** A line under the masthead about the last thing that happened to the workspace. */
export interface Notice {
  tone: Tone;
  text: string;
  /** Set where it reports a step: true while that is still the step that Undo takes back. */
  undoes?: boolean;
}
