/** A null number is an empty field, which leaves the choice to the engine. */
export interface Settings {
  temperature: number | null;
  seed: number | null;
  maxTokens: number | null;
  contextSize: number | null;
  unconstrained: boolean;
}

export const defaultSettings: Settings = {
  temperature: 0,
  seed: null,
  maxTokens: 256,
  contextSize: null,
  unconstrained: false,
};
