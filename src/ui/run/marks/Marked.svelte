<script lang="ts">
  import { piecesOf, type TextMark } from './pieces.ts';
  import './looks.css';

  interface Props {
    text: string;
    marks: readonly TextMark[];
    /** The field whose marks stand out. */
    lit?: string;
    /** The pointer has come to a field's mark, or has left it. */
    onlight?: (pointer: string | undefined) => void;
  }

  const { text, marks, lit, onlight }: Props = $props();
</script>

<!-- Notes are drawn by CSS, so that what is selected and copied is the text alone. -->
{#each piecesOf(text, marks) as piece, index (index)}
  {#if piece.marks.length === 0}{piece.text}{:else}
    <!-- svelte-ignore a11y_no_static_element_interactions (the source names each quote too) -->
    <svelte:element
      this={piece.marks.every(({ look }) => look === 'plain') ? 'span' : 'mark'}
      class={[
        'bridle-mark',
        piece.marks.map(({ look }) => look),
        { lit: lit !== undefined && piece.marks.some(({ pointer }) => pointer === lit) },
      ]}
      title={piece.marks.map(({ title }) => title).join('\n')}
      data-note={piece.note}
      onpointerenter={() => onlight?.(piece.marks.at(-1)?.pointer)}
      onpointerleave={() => onlight?.(undefined)}
    >
      {piece.text}
    </svelte:element>
  {/if}
{/each}
