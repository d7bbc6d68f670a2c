import { quote } from '../../../ir/diagnostic.ts';
import type { Change } from './edit.ts';
import type { SourceIndex } from './source-index.ts';

/** Why a rule cannot be renamed, whatever the new name. */
export function renameObstacle(sourceIndex: SourceIndex, name: string): string | undefined {
  if (name === 'root') return 'Output starts from `root`, so it keeps its name.';
  const { unfinished } = sourceIndex;
  if (!unfinished) return undefined;
  return `Close ${quote(sourceIndex.textOf(unfinished.span))} first. Until then, names cannot be told from text.`;
}

/** Changes a rule's definitions and uses, and nothing in a literal, class or comment. */
export function renameRule(sourceIndex: SourceIndex, name: string, newName: string): Change {
  const refusal = renameObstacle(sourceIndex, name);
  if (refusal) return { refusal };
  if (!/^[\w-]+$/.test(newName)) return { refusal: 'A name is made of ASCII letters, digits and hyphens.' };
  if (newName !== name && sourceIndex.definitions.has(newName))
    return { refusal: `There is already a rule ${quote(newName)}.` };
  if (newName !== name && sourceIndex.mentionsOf(newName).length > 0)
    return { refusal: `${quote(newName)} is already used, for a rule that is not defined yet.` };
  return { edits: sourceIndex.mentionsOf(name).map(({ span }) => ({ ...span, insert: newName })) };
}
