/** One of the values that hold a place in a text. */
export interface Level {
  /** Its key or index in the value around it. */
  key?: string | number;
  /** Its JSON text. That may be unfinished, or run on past the value's end. */
  json: string;
}

/** Where a character lies in a JSON or YAML text. */
export interface Trail {
  /** Outermost first, starting with the whole text. */
  levels: Level[];
  /** `key` is the innermost level's own key; `new key` is one within it that is not finished. */
  part: 'value' | 'key' | 'new key' | 'end';
}

const TOKENS = /(?<string>"(?:[^"\\]+|\\[^]?)*(?<closed>")?)|[{}[\],:]|[^\s{}[\],:"]+/g;

interface Open {
  key?: string | number;
  from: number;
  /** Set while it is an object or array that has not been closed. */
  bracket?: string;
  items: number;
}

/** `text` is JSON or the start of it, so there is nothing to check. */
export function jsonTrail(text: string, offset: number): Trail {
  const open: Open[] = [{ from: 0, items: 0 }];
  let part: Trail['part'] = 'value';
  for (const { 0: token, index, groups } of text.matchAll(TOKENS)) {
    if (index > offset) break;
    const top = open[open.length - 1];
    part = 'value';
    if (/^[,\]}]/.test(token)) {
      if (!top.bracket) open.pop();
      if (token === ',') continue;
      open[open.length - 1].bracket = undefined;
      part = 'end';
    } else if (token === ':') top.from = index + 1;
    else if (top.bracket === '{') {
      part = groups?.closed ? 'key' : 'new key';
      if (groups?.closed) open.push({ key: JSON.parse(token) as string, from: text.length, items: 0 });
    } else {
      if (top.bracket === '[') open.push({ key: top.items++, from: index, items: 0 });
      if (token === '{' || token === '[') open[open.length - 1].bracket = token;
    }
  }
  return { levels: open.map(({ key, from }): Level => ({ key, json: text.slice(from).trimStart() })), part };
}
