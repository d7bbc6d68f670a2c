<script lang="ts">
  import { writeExactJson } from '../../../grammar/frontends/documents/exact-json.ts';
  import type { GenerateResult } from '../../../engine/index.ts';
  import type { Overruled } from '../../../request/overruled.ts';
  import { inQuotes } from '../tokens/spelling.ts';
  import { fieldNameOf, textAt, wishOf } from './reports.ts';

  const { result }: { result: GenerateResult } = $props();

  const json = $derived(result.value === undefined ? undefined : writeExactJson(result.value));

  function describe(entry: Overruled): { name: string; outcome: string } {
    const { pointer, call, span } = entry;
    if (span) {
      const written = result.text.slice(...span);
      return { name: written ? inQuotes(written) : `At character ${span[0] + 1}`, outcome: '' };
    }
    const called = call === undefined ? undefined : result.toolCalls?.[call];
    const name = called ? `${fieldNameOf(pointer)} of ${called.name}` : fieldNameOf(pointer);
    const whole = called?.argumentsText ?? json;
    if (whole === undefined) return { name, outcome: '' };
    const written = textAt(whole, pointer);
    return { name, outcome: written ? `, and it is ${written}` : ', and it is left out' };
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a keyboard must be able to scroll it) -->
<ul aria-label="Overruled" tabindex="0">
  {#each result.overruled as entry, index (index)}
    {const { name, outcome } = $derived(describe(entry))}
    <li><strong>{name}</strong>: {wishOf(entry)}{outcome}.</li>
  {/each}
</ul>

<style>
  ul {
    flex: 1 0 calc(100% - 23px);
    max-height: 4.5lh;
    margin: -8px 0 6px 23px;
    padding: 0;
    overflow: auto;
    list-style: none;
    overflow-wrap: anywhere;
  }

  strong {
    font-weight: 600;
  }
</style>
