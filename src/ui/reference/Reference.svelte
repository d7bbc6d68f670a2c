<script lang="ts">
  import { KINDS, type Kind } from '../constraint.ts';
  import Message from '../controls/Message.svelte';
  import { search } from './entries.ts';

  const { kind }: { kind: Kind } = $props();

  let query = $state('');
  const entries = $derived(search(kind, query));
</script>

<input
  type="search"
  class="bridle-field"
  aria-label="Search the reference"
  placeholder="Search the {KINDS[kind].name} reference"
  bind:value={query}
/>
<!-- Focusable, so that the keyboard can scroll it. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex -->
<section aria-label="Reference" tabindex="0">
  <dl>
    {#each entries as [form, meaning], index (index)}
      <div>
        <dt>{form}</dt>
        <dd><Message text={meaning} /></dd>
      </div>
    {/each}
  </dl>
  <p aria-live="polite">{entries.length === 0 ? 'Nothing here has those words.' : ''}</p>
</section>

<style>
  input {
    flex: none;
    min-height: 26px;
    margin: 8px 16px 4px;
  }

  section {
    flex: 1;
    min-height: 0;
    padding: 0 16px;
    overflow: auto;
    outline-offset: -2px;
  }

  dl,
  dd,
  p {
    margin: 0;
  }

  div {
    display: grid;
    grid-template-columns: minmax(0, 2fr) minmax(0, 3fr);
    align-items: baseline;
    gap: 16px;
    padding: 4px 0;
  }

  div + div {
    border-top: 1px solid var(--bridle-border);
  }

  dt {
    color: var(--bridle-syntax-class);
    font: var(--bridle-code-font);
    font-size: 12px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  p {
    padding: 4px 0;
    color: var(--bridle-muted);
  }
</style>
