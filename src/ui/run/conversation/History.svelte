<script lang="ts">
  import { overruledIn } from '../marks/reports.ts';
  import type { Turn } from '../run-spec.ts';
  import CallCard from './CallCard.svelte';
  import { resultOf } from './turns.ts';

  const { messages }: { messages: Turn[] } = $props();
</script>

{#each messages as { role, content, toolCalls = [], overruled }, index (index)}
  {#if role !== 'tool'}
    <h3>{role === 'user' ? 'You' : 'Model'}</h3>
    {#if content.trim()}<p class={role}>{content}</p>{/if}
    {#each toolCalls as call, place (place)}
      {const reports = $derived({ overruled: overruledIn(overruled, place) })}
      <CallCard
        name={call.name}
        argumentsText={call.arguments}
        {reports}
        tone={reports.overruled.length > 0 ? 'warning' : 'ok'}
        note="Answered"
      >
        <p class="result"><span>Result</span> {resultOf(messages, index, place)}</p>
      </CallCard>
    {/each}
  {/if}
{/each}
<h3>Model</h3>

<style>
  h3 {
    margin: 12px 16px 2px;
    color: var(--bridle-muted);
    font-size: 12px;
    font-weight: 600;
  }

  p {
    margin: 0 16px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  .assistant,
  .result {
    font: var(--bridle-code-font);
  }

  .result {
    margin: 0;
  }

  span {
    color: var(--bridle-muted);
    font: var(--bridle-font);
  }
</style>
