import { mount, tick, unmount, type ComponentProps } from 'svelte';
import type { GenerateResult } from '../../engine/index.ts';
import Playground from '../Playground.svelte';
import type { RunEvent } from '../run/run-state.ts';
import { WorkspaceStore } from '../workspace/store.svelte.ts';
import type { Draft, Workspace } from '../workspace/workspace.ts';
import type { Theme, View } from './constraint-element.ts';
import { draftIn } from './host-edits.ts';

interface PlaygroundHost {
  opening: Workspace;
  hub: string | undefined;
  read(): { theme: Theme; readonly: boolean; model: string | undefined; source: string | undefined };
  onchange(): void;
  onmodelchange(model: string): void;
  emit(type: string, detail: unknown): void;
}

export interface PlaygroundView extends View {
  workspace: Workspace;
  run(signal: AbortSignal): Promise<GenerateResult>;
  stop(): void;
}

export function showPlayground(target: HTMLElement, host: PlaygroundHost): PlaygroundView {
  const store = new WorkspaceStore({ opening: host.opening });
  let attributes = $state.raw(host.read());
  /** The page is not told of a change that it made itself. */
  let setByHost: Draft | undefined;
  let lastEvent: RunEvent | undefined;

  const props: ComponentProps<typeof Playground> = {
    store,
    embedded: true,
    hub: host.hub,
    model: attributes.model,
    get theme() {
      return attributes.theme;
    },
    get source() {
      return attributes.source;
    },
    get readonly() {
      return attributes.readonly;
    },
    onmodelchange: (model) => {
      if (model !== attributes.model) host.onmodelchange(model);
    },
    onchange: (draft) => {
      if (draft !== setByHost) host.onchange();
      setByHost = undefined;
    },
    ondiagnostics: (diagnostics) => host.emit('diagnostics', structuredClone(diagnostics)),
    onevent: (event) => {
      lastEvent = event;
      host.emit(event.type, event.detail);
    },
  };
  const playground = mount(Playground, { target, props });

  return {
    get workspace() {
      return store.workspace;
    },
    set workspace(workspace) {
      const before = store.workspace;
      store.edit(workspace);
      if (store.workspace !== before) setByHost = draftIn(store.workspace);
    },
    async run(signal) {
      await tick();
      if (!signal.aborted) await playground.stop();
      const before = lastEvent;
      const began = await playground.run(signal);
      const ending = began && lastEvent !== before ? lastEvent : undefined;
      if (ending?.type === 'result') return ending.detail;
      if (ending?.type === 'error') throw ending.detail;
      throw began || signal.aborted
        ? new DOMException('The run was stopped.', 'AbortError')
        : new DOMException('A setting under Generate is not valid.', 'InvalidStateError');
    },
    stop: () => void playground.stop(),
    refresh() {
      attributes = host.read();
      if (attributes.model) playground.selectModel(attributes.model);
    },
    destroy: () => void unmount(playground),
  };
}
