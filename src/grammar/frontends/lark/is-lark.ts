/** llama-server's mark of a Lark grammar in a field that otherwise holds GBNF. */
export function isMarkedAsLark(source: string): boolean {
  return /^\s*%llguidance/.test(source);
}

/** For a place that takes GBNF or Lark, and does not say which. Only GBNF has `::=`, and only Lark has `start:`. */
export function isLark(source: string): boolean {
  if (isMarkedAsLark(source)) return true;
  return /^[ \t\ufeff]*[!?]*start[ \t]*[:[]/m.test(source) && !/^[ \t\ufeff]*[\w-]+[ \t]*::=/m.test(source);
}
