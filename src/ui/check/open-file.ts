import { patternIn } from '../../grammar/frontends/documents/pattern-file.ts';
import { isLark } from '../../grammar/frontends/lark/is-lark.ts';
import { LIMITS } from '../../grammar/ir/limits.ts';
import type { Constraint, Kind } from '../constraint.ts';
import { formatBytes } from '../../hub/format-bytes.ts';
import { MAX_FILE_BYTES } from '../workspace/file.ts';

export type Opened = { constraint: Constraint } | { workspace: File } | { refusal: string };

/** Of JSON or YAML. Tools are a list, and a schema never is. */
export function documentKind(text: string): 'schema' | 'tools' {
  const firstLine = text.split('\n').find((line) => !/^\s*(#|%|\/\/|```|---\s*$|$)/.test(line));
  return /^\s*[[-]/.test(firstLine ?? '') ? 'tools' : 'schema';
}

function kindOf(name: string, text: string): Kind | undefined {
  if (/\.[ge]?bnf$/i.test(name)) return 'gbnf';
  if (/\.lark$/i.test(name)) return 'lark';
  if (/\.(regexp?|re)$/i.test(name)) return 'regex';
  if (/\.(json|ya?ml)$/i.test(name) || /^\s*(\{|\[\s*\{)/.test(text)) return documentKind(text);
  if (/^[ \t]*[\w-]+[ \t]*::=/m.test(text)) return 'gbnf';
  if (isLark(text)) return 'lark';
  if (/^(- +)?(type|properties|function|\$schema):/m.test(text)) return documentKind(text);
}

function isWorkspace(text: string): boolean {
  try {
    return (JSON.parse(text) as { format?: unknown } | null)?.format === 'bridle-workspace';
  } catch {
    // A damaged one is best explained by the code that reads workspaces.
    return /^\s*\{\s*"format"\s*:\s*"bridle-workspace"/.test(text);
  }
}

/** Undefined if it is not UTF-8 text. */
function decode(bytes: ArrayBuffer): string | undefined {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return text.includes('\0') ? undefined : text;
  } catch {
    return undefined;
  }
}

/** A file whose name and content do not tell its kind is taken to be of the `present` one. */
export async function openFile(file: File, present: Kind): Promise<Opened> {
  const refuse = (cause: string): Opened => ({ refusal: `${file.name} was not opened: ${cause}.` });
  const tooLarge = `it is over the limit of ${formatBytes(LIMITS.sourceLength)}`;
  if (file.size > MAX_FILE_BYTES) return refuse(tooLarge);
  const bytes = await file.arrayBuffer().catch(() => undefined);
  if (!bytes) return refuse('it could not be read, and may be a folder');
  const text = decode(bytes)?.replace(/\r\n?/g, '\n');
  if (text === undefined) return refuse('it is not UTF-8 text');
  if (isWorkspace(text)) return { workspace: file };
  if (file.size > LIMITS.sourceLength) return refuse(tooLarge);
  if (text.trim() === '') return refuse('it is empty');
  const kind = kindOf(file.name, text) ?? present;
  return { constraint: { kind, source: kind === 'regex' ? patternIn(text) : text } };
}
