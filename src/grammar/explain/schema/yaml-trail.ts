import { isMap, isSeq, parseDocument, type ParsedNode } from 'yaml';
import type { Level, Trail } from './json-trail.ts';

/** `text` is a YAML answer or the start of one. */
export function yamlTrail(text: string, offset: number): Trail {
  const levels: Level[] = [];
  const hasBegun = (node: ParsedNode): boolean => node.range[0] <= offset;
  let node = parseDocument(text, { uniqueKeys: false }).contents;
  for (let key: Level['key']; ;) {
    levels.push({ key, json: node ? JSON.stringify(node) : '' });
    if (isSeq(node) && node.items.length > 0) {
      key = Math.max(0, node.items.findLastIndex(hasBegun));
      node = node.items[key];
    } else if (isMap(node) && node.items.length > 0) {
      const pair = node.items.findLast((item) => hasBegun(item.key)) ?? node.items[0];
      key = String(pair.key);
      if (offset < pair.key.range[1]) return { levels: [...levels, { key, json: '' }], part: 'key' };
      node = pair.value;
    } else return { levels, part: 'value' };
  }
}
