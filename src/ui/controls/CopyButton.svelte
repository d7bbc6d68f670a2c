<script lang="ts">
  interface Props {
    text: string;
    label?: string;
    /** Classes beside `bridle-button`. */
    look?: string;
  }

  const { text, label = 'Copy', look = 'small' }: Props = $props();

  const SHOWN_MS = 2000;
  let outcome: string | undefined = $state();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      outcome = 'Copied';
    } catch {
      outcome = 'The browser refused to copy';
    }
  }

  $effect(() => {
    if (!outcome) return;
    const timer = setTimeout(() => (outcome = undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  });
</script>

<button type="button" class="bridle-button {look}" aria-live="polite" onclick={copy}>
  {outcome ?? label}
</button>
