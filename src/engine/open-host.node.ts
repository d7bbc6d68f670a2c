// Node has no page to keep responsive, so the model runs in the calling thread.
export { loadHost as openHost } from '../host/load-host.ts';
