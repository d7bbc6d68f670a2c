<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import Mark from '../controls/Mark.svelte';
  import type { Models } from '../model/models.svelte.ts';
  import { Installation } from './installation.svelte.ts';
  import { Isolation } from './isolation.svelte.ts';
  import { SiteCache } from './site-cache.svelte.ts';
  import { describeReadiness } from './readiness.ts';
  import { runtimesFor, type RuntimeBuild } from './runtimes.ts';
  import ReloadOffer from './ReloadOffer.svelte';

  const { models, isRunning }: { models: Models; isRunning: boolean } = $props();
  const { inventory, downloads, choices, selected } = $derived(models);

  const workerUrl = new URL('service-worker.js', document.baseURI).href;
  const installation = new Installation(workerUrl);
  const siteCache = new SiteCache(installation);
  const isolation = new Isolation();
  const isBusy = $derived(isRunning || downloads.progress.size > 0);

  function runtimesOf(id: string | undefined): RuntimeBuild[] {
    const choice = id ? inventory.describe(id) : undefined;
    return choice?.stored?.state === 'whole' ? runtimesFor(choice.runtime) : [];
  }

  const { tone, title, detail } = $derived(
    describeReadiness({
      install: installation.state,
      files: siteCache.files,
      // Until the store has been looked at, no model would seem to be in it.
      model: choices.find(({ id, stored }) => id === selected && (stored || inventory.space)),
      runtimes: runtimesOf(selected),
      canStoreModels: inventory.space !== 'none',
    }),
  );

  // Runs again after each look at the stored models, and each change of service worker.
  $effect(() => {
    void [installation.changes, inventory.space];
    const runtimes = choices.flatMap(({ id }) => runtimesOf(id));
    untrack(() => siteCache.keep(runtimes));
  });

  /** A browser does not say when it evicts a file, so this is done whenever the user comes back. */
  function lookAgain(): void {
    void installation.check();
    void inventory.refresh();
  }

  onMount(() => isolation.watch(workerUrl));
  onMount(() => void installation.check());
</script>

<svelte:window onfocus={lookAgain} ononline={lookAgain} onoffline={lookAgain} />

<footer>
  <p>
    <Mark {tone} />
    <span><strong>{title}</strong> {detail}</span>
  </p>
  <div aria-live="polite">
    {#if installation.hasUpdate}
      <ReloadOffer
        news="A new version is available."
        action="Update"
        {isBusy}
        prepare={() => installation.acceptUpdate()}
      />
    {:else if isolation.needsReload}
      <ReloadOffer news="After a reload, models can use every core." action="Reload" {isBusy} />
    {/if}
  </div>
</footer>

<style>
  footer {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 0 16px;
    padding: 0 10px 0 16px;
    border-top: 1px solid var(--bridle-border);
    background: var(--bridle-chrome);
    font-size: 12px;
  }

  p {
    display: flex;
    gap: 6px;
    margin: 3px 0;
    color: var(--bridle-muted);
    overflow-wrap: anywhere;
  }

  strong {
    margin-right: 4px;
    color: var(--bridle-text);
    font-weight: 500;
  }
</style>
