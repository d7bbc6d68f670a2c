// Node has no page to keep responsive, and passes run on the runner's own threads, so the host needs no worker.
export { loadHost as openHost } from './host/load-host.ts';
