<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    action: string;
    onconfirm: () => void;
    children: Snippet;
  }

  const { action, onconfirm, children }: Props = $props();
</script>

<!-- The inside of a Dialog, which either button closes. -->
<form method="dialog" onsubmit={onconfirm}>
  {@render children()}
  <div>
    <button
      type="button"
      class="bridle-button"
      onclick={({ currentTarget }) => currentTarget.closest('dialog')?.close()}
    >
      Back
    </button>
    <button class="bridle-button primary">{action}</button>
  </div>
</form>

<style>
  form {
    display: grid;
    gap: 16px;
  }

  div {
    display: flex;
    justify-content: end;
    gap: 8px;
  }
</style>
