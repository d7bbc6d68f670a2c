/** Whatever starts as JSON does is held to JSON's stricter rules, so that a slip in it is not read as something else. */
export function isYaml(text: string): boolean {
  return !/^\s*([{["/]|(true|false)?\s*$)/.test(text) || /^\s*"[^"\n]*"[ \t]*:/.test(text);
}
