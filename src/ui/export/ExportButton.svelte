<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Dialog from '../controls/Dialog.svelte';
  import ShortLabel from '../controls/ShortLabel.svelte';
  import type ExportPanel from './ExportPanel.svelte';

  const props: ComponentProps<typeof ExportPanel> = $props();

  let open = $state(false);
</script>

<button type="button" class="bridle-button quiet" onclick={() => (open = true)}>
  <ShortLabel icon="code" text="Export" />
</button>

<Dialog title="Export" width={760} bind:open>
  {#await import('./ExportPanel.svelte') then { default: Panel }}
    <Panel {...props} />
  {:catch}
    <p role="alert">This part of the page could not be loaded. Check the connection and reload.</p>
  {/await}
</Dialog>
