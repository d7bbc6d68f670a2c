import { isObject } from '../../json-schema/document/json.ts';
import type { ToolSetup } from '../types.ts';
import { firstKeysOf, localAiNotes } from './block.ts';

/**
 * Under `properties_order`, arguments have a fixed order at every depth: the listed keys, then the others.
 * @throws {GrammarError}
 */
export function withPropertiesOrder(setup: ToolSetup): ToolSetup {
  if (!setup.localAi) return setup;
  localAiNotes(setup.localAi);
  const first = firstKeysOf(setup.localAi);
  if (first.length === 0) return setup;
  const rankOf = (key: string): number => (first.includes(key) ? first.indexOf(key) : first.length);
  const reorder = (keyword: string, value: unknown): unknown =>
    keyword === 'properties' && isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => rankOf(a) - rankOf(b)))
      : value;
  return {
    ...setup,
    tools: JSON.parse(JSON.stringify(setup.tools), reorder),
    schemaOptions: { keyOrder: 'fixed', ...setup.schemaOptions },
  };
}
