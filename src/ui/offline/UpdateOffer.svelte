<script lang="ts">
  import type { Installation } from './installation.svelte.ts';

  const { installation, isBusy }: { installation: Installation; isBusy: boolean } = $props();

  async function update(): Promise<void> {
    await installation.acceptUpdate();
    // A run may have begun meanwhile. The offer then stands.
    if (!isBusy) location.reload();
  }
</script>

<p>
  A new version is available.
  {isBusy ? 'It can wait until the model is done.' : 'Your work and models are kept.'}
  <button type="button" class="bridle-button small primary" disabled={isBusy} onclick={update}>Update</button>
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 3px 0;
  }
</style>
