export interface MenuItem {
  label: string;
  /** A second, fainter line. */
  hint?: string;
  /** Makes it one of a set of choices. */
  checked?: boolean;
  /** Draws a line above it. */
  startsGroup?: boolean;
  onselect: () => void;
}
