import { mount } from 'svelte';
import OfflineBar from './offline/OfflineBar.svelte';
import Playground from './Playground.svelte';
import type { Mode } from './run/mode.ts';
import { isLink } from './workspace/link.ts';
import type { Notice } from './workspace/notice.ts';
import { openLink } from './workspace/open.ts';
import { WorkspaceStorage } from './workspace/workspace-storage.ts';
import { WorkspaceStore } from './workspace/store.svelte.ts';

// The address, the document and storage are touched only here, so that the playground can be embedded elsewhere.
const query = new URLSearchParams(location.search);

function editAddress(edit: (url: URL) => void): void {
  const url = new URL(location.href);
  edit(url);
  history.replaceState(null, '', url);
}

function dropLink(): void {
  editAddress((url) => (url.hash = ''));
}

const store = new WorkspaceStore({ storage: new WorkspaceStorage(window), onleavelink: dropLink });

const welcome: Notice = {
  tone: 'info',
  text: 'A model on your device, held to your grammar. Try this one with Run, under Generate, edit it and watch the tests, or drop in a GGUF file of your own.',
};
if (store.view.open.state === 'untouched') store.notice = welcome;

mount(Playground, {
  target: document.body,
  props: {
    store,
    // The development server builds no service worker.
    footer: import.meta.env.PROD ? OfflineBar : undefined,
    linkBase: location.href.replace(/[?#].*/s, ''),
    elementUrl: new URL('element.js', location.href).href,
    model: query.get('model')?.trim() || undefined,
    device: (['webgpu', 'wasm'] as const).find((device) => device === query.get('device')),
    hub: document.querySelector<HTMLMetaElement>('meta[name="bridle-hub"]')?.content || undefined,
    onmodelchange: (model: string) => editAddress((url) => url.searchParams.set('model', model)),
    ondevice: (device?: string) =>
      editAddress(({ searchParams }) =>
        device ? searchParams.set('device', device) : searchParams.delete('device'),
      ),
    mode: query.has('batch') ? 'batch' : 'prompt',
    onmode: (mode: Mode) =>
      editAddress(({ searchParams }) =>
        mode === 'batch' ? searchParams.set('batch', '') : searchParams.delete('batch'),
      ),
    onevent: () => store.notice === welcome && (store.notice = undefined),
  },
});

async function followLink(): Promise<void> {
  const { hash } = location;
  // Left in the address, a damaged link would be reported again after each reload.
  if (isLink(hash) && !(await openLink(store, hash)) && location.hash === hash) dropLink();
}

void followLink();
addEventListener('hashchange', followLink);

for (const type of ['storage', 'pagehide', 'pageshow', 'visibilitychange']) {
  addEventListener(type, () => store.sync());
}

addEventListener('beforeunload', (event) => {
  store.sync();
  if (store.view.entries.some(({ state }) => state === 'unsaved')) event.preventDefault();
});
