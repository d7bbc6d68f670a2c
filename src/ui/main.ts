import { mount } from 'svelte';
import Playground from './Playground.svelte';

// The address and the document are read only here, so that the playground can be embedded elsewhere.
const query = new URLSearchParams(location.search);

mount(Playground, {
  target: document.body,
  props: {
    model: query.get('model')?.trim() || undefined,
    device: (['webgpu', 'wasm'] as const).find((device) => device === query.get('device')),
    hub: document.querySelector<HTMLMetaElement>('meta[name="bridle-hub"]')?.content || undefined,
    onmodelchange(model: string): void {
      const url = new URL(location.href);
      url.searchParams.set('model', model);
      history.replaceState(null, '', url);
    },
  },
});
