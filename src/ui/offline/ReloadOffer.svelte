<script lang="ts">
  interface Props {
    news: string;
    action: string;
    isBusy: boolean;
    prepare?: () => Promise<void>;
  }

  const { news, action, isBusy, prepare }: Props = $props();

  async function reload(): Promise<void> {
    await prepare?.();
    // A run may have begun meanwhile. The offer then stands.
    if (!isBusy) location.reload();
  }
</script>

<p>
  {news}
  {isBusy ? 'It can wait until the model is done.' : 'Your work and models are kept.'}
  <button type="button" class="bridle-button small primary" disabled={isBusy} onclick={reload}>
    {action}
  </button>
</p>

<style>
  p {
    display: flex;
    align-items: center;
    gap: 8px;
    margin: 3px 0;
  }
</style>
