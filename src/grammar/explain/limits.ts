/** docs/limits.md lists these for users. */
export const EXPLAIN_LIMITS = {
  /** Parser items for one path. */
  pathWork: 1_000_000,
  /** Steps of one path; the middle of a longer one is left out. */
  pathSteps: 24,
  /** Characters read while a schema's alternatives are tried against the text, for one path. */
  branchWork: 150_000,
  diagramRules: 2000,
  /** Boxes in one rule's diagram. */
  diagramBoxes: 300,
  /** Groups and repetitions inside one another in a diagram. */
  diagramDepth: 24,
};
