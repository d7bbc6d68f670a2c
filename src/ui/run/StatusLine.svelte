<script lang="ts">
  import type { Snippet } from 'svelte';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import type { Status } from './status.ts';

  const { status, children }: { status: Status; children?: Snippet } = $props();
</script>

<div style:--tone="var(--bridle-{status.tone}, var(--bridle-muted))">
  <p role="status">
    <Mark tone={status.tone} />
    <span><strong>{status.title}</strong> <Message text={status.detail ?? ''} /></span>
  </p>
  {@render children?.()}
</div>

<style>
  div {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    align-items: center;
    justify-content: space-between;
    gap: 6px 16px;
    min-height: 35px;
    padding: 2px 16px;
    border-block: 1px solid var(--bridle-border);
    background: color-mix(in srgb, var(--tone) 6%, transparent);
  }

  p {
    display: flex;
    gap: 8px;
    margin: 5px 0;
    overflow-wrap: anywhere;
  }

  strong {
    margin-right: 4px;
    color: var(--tone);
    font-weight: 600;
  }
</style>
