import {
  parseDocument,
  refuseLongLists,
  stamped,
  UnreadableError,
  type WorkspaceDocument,
} from './document.ts';

export const MAX_FILE_BYTES = 16e6;

export function toFile(document: WorkspaceDocument): File {
  const json = JSON.stringify(stamped(document), null, 2);
  return new File([json, '\n'], `${document.name}.bridle.json`, { type: 'application/json' });
}

/** @throws {UnreadableError} */
export async function fromFile(file: Blob): Promise<WorkspaceDocument> {
  if (file.size > MAX_FILE_BYTES) {
    throw new UnreadableError(`is over ${MAX_FILE_BYTES / 1e6} MB, the limit for a workspace file.`);
  }
  const document = parseDocument(decode(await file.arrayBuffer()));
  refuseLongLists(document);
  return document;
}

/** `Blob.text` would put U+FFFD in place of each accent of a file in another encoding. */
function decode(bytes: ArrayBuffer): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UnreadableError('is not UTF-8 text. Save it as UTF-8.');
  }
}
