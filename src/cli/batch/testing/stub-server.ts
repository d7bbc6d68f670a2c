import { createServer, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../../model/testing/scratch.ts';

const PAGES = {
  'llama.cpp': { '/v1/models': { data: [{ id: 'm.gguf', owned_by: 'llamacpp' }] } },
  vllm: { '/v1/models': { data: [{ id: 'm', owned_by: 'vllm' }] } },
  ollama: {
    '/v1/models': { data: [{ id: 'm', owned_by: 'library' }] },
    '/api/version': { version: '0.13.0' },
  },
  openai: {},
};

/** The text to reply with, with its ending if that is not 'stop'. Undefined leaves the response to the caller. */
type Reply = string | [text: string, ending: string] | undefined;

/** A server that enforces nothing. `answer` gets the row's cell, which the prompt must put in angle brackets. */
export async function stubServer(
  kind: keyof typeof PAGES,
  answer: (cell: string, response: ServerResponse) => Reply | Promise<Reply>,
) {
  const bodies: string[] = [];
  const chatPath = kind === 'ollama' ? '/api/chat' : '/v1/chat/completions';
  const server = createServer(async (request, response) => {
    if (request.url !== chatPath) {
      const page = PAGES[kind][request.url];
      return response.writeHead(page ? 200 : 404).end(JSON.stringify(page));
    }
    const body = await text(request);
    bodies.push(body);
    const reply = await answer(/<(.*)>/s.exec(JSON.parse(body).messages.at(-1).content)[1], response);
    if (reply === undefined) return;
    const [content, ending = 'stop'] = [reply].flat();
    const message = { role: 'assistant', content };
    const sent =
      kind === 'ollama'
        ? { message, done: true, done_reason: ending }
        : { choices: [{ message, finish_reason: ending }] };
    response.end(JSON.stringify(sent));
  });
  return { origin: await listen(server), bodies, server };
}
