import { writeExactJson } from '../../grammar/frontends/documents/exact-json.ts';

/** How the chunks of a stream are written. */
export interface Framing {
  contentType: string;
  frame(chunk: object): string;
  /** Follows the last chunk of a stream that did not fail. */
  trailer: string;
}

export const serverSentEvents: Framing = {
  contentType: 'text/event-stream',
  frame: (chunk) => `data: ${writeExactJson(chunk)}\n\n`,
  trailer: '',
};

export const openAiEvents: Framing = { ...serverSentEvents, trailer: 'data: [DONE]\n\n' };

/** Each event is named by its chunk's `type`. */
export const namedEvents: Framing = {
  ...serverSentEvents,
  frame: (chunk) => `event: ${(chunk as { type: string }).type}\n${serverSentEvents.frame(chunk)}`,
};

export const jsonLines: Framing = {
  contentType: 'application/x-ndjson',
  frame: (chunk) => `${writeExactJson(chunk)}\n`,
  trailer: '',
};
