<script lang="ts">
  import type { Snippet } from 'svelte';
  import Icon from './Icon.svelte';
  import Mark from './Mark.svelte';
  import Message from './Message.svelte';
  import type { Tone } from './tone.ts';

  interface Props {
    tone: Tone;
    text: string;
    /** What the text has in backticks is set as code. */
    quotes?: boolean;
    ondismiss?: () => void;
    /** Buttons. */
    children?: Snippet;
  }

  const { tone, text, quotes, ondismiss, children }: Props = $props();
</script>

<div style:--tone="var(--bridle-{tone})">
  <Mark {tone} />
  <p>
    <span>
      {#if quotes}<Message {text} />{:else}{text}{/if}
    </span>
    {@render children?.()}
  </p>
  {#if ondismiss}
    <button type="button" class="bridle-button quiet small icon" aria-label="Dismiss" onclick={ondismiss}>
      <Icon name="close" />
    </button>
  {/if}
</div>

<style>
  div {
    display: flex;
    align-items: start;
    gap: 8px;
    padding: 4px 8px 4px 16px;
    border-top: 1px solid var(--bridle-border);
    background: color-mix(in srgb, var(--tone) 7%, transparent);
    line-height: 24px;
  }

  p {
    display: flex;
    flex: 1;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 8px;
    margin: 0;
  }

  span {
    padding-block: 3px;
    line-height: 18px;
    overflow-wrap: anywhere;
  }
</style>
