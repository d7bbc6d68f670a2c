export const ISOLATION = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};

/** Threads share memory, which only an isolated page and its workers may do. A host's own policy is kept. */
export function withIsolation(response: Response): Response {
  // A redirect or an opaque response cannot be copied.
  if (response.status === 0) return response;
  const copy = new Response(response.body, response);
  for (const [name, value] of Object.entries(ISOLATION))
    if (!copy.headers.has(name)) copy.headers.set(name, value);
  return copy;
}
