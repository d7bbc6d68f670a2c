import {
  madeByNewer,
  parseDocument,
  refuseLongLists,
  stamped,
  UnreadableError,
  VERSION,
  type WorkspaceDocument,
} from './document.ts';

// A fragment is `#w=VERSION.DATA`, where DATA is the document's JSON, deflated and in base64url.
const PREFIX = '#w=';

/** Of the JSON, once inflated. */
export const MAX_LINK_BYTES = 1e6;

const tooLarge = (): UnreadableError =>
  new UnreadableError(`holds over ${MAX_LINK_BYTES / 1e6} MB, the limit for a link. Share a file instead.`);

export const isLink = (fragment: string): boolean => fragment.startsWith(PREFIX);

/** @throws {UnreadableError} where the link could not be opened. */
export async function toFragment(document: WorkspaceDocument): Promise<string> {
  const json = new Blob([JSON.stringify(stamped(document))]);
  if (json.size > MAX_LINK_BYTES) throw tooLarge();
  refuseLongLists(document);
  const deflated = await new Response(
    json.stream().pipeThrough(new CompressionStream('deflate')),
  ).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(deflated), (byte) => String.fromCharCode(byte)).join(''));
  return `${PREFIX}${VERSION}.${base64.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '')}`;
}

/** @throws {UnreadableError} */
export async function fromFragment(fragment: string): Promise<WorkspaceDocument> {
  // A link that is copied out of a sentence may bring a bracket or a comma with it.
  const [, version, data = ''] = /^(\d*)\.?([\w-]*)/.exec(fragment.slice(PREFIX.length)) ?? [];
  if (Number(version) > VERSION) throw madeByNewer(Number(version));
  const json = await inflate(data).catch((error: unknown) => {
    throw error instanceof UnreadableError
      ? error
      : new UnreadableError('is damaged. It may have been cut short when it was copied.');
  });
  const document = parseDocument(json);
  refuseLongLists(document);
  return document;
}

/** A browser inflates each piece whole, to as much as a thousand times its size, before the limit can be checked. */
const PIECE_BYTES = 1024;

async function inflate(base64url: string): Promise<string> {
  const binary = atob(base64url.replaceAll('-', '+').replaceAll('_', '/'));
  let offset = 0;
  const pieces = new ReadableStream<BufferSource>({
    pull(controller) {
      const piece = binary.slice(offset, (offset += PIECE_BYTES));
      if (piece) controller.enqueue(Uint8Array.from(piece, (character) => character.charCodeAt(0)));
      else controller.close();
    },
  });
  const chunks: BlobPart[] = [];
  let bytes = 0;
  await pieces.pipeThrough(new DecompressionStream('deflate')).pipeTo(
    new WritableStream({
      write(chunk) {
        if ((bytes += chunk.length) > MAX_LINK_BYTES) throw tooLarge();
        chunks.push(chunk);
      },
    }),
  );
  return new Blob(chunks).text();
}
