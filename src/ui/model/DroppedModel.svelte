<script lang="ts">
  import { pickedId } from '../../hub/store/picked-copies.ts';
  import Banner from '../controls/Banner.svelte';
  import type { Tone } from '../controls/tone.ts';
  import LoadMeter from './LoadMeter.svelte';
  import type { Models } from './models.svelte.ts';
  import { pickGguf } from './picked-gguf.ts';

  const { models, isRunning }: { models: Models; isRunning: boolean } = $props();

  let news: { tone: Tone; text: string; id?: string } | undefined = $state.raw();
  const progress = $derived(news?.id ? models.downloads.progress.get(news.id) : undefined);

  export async function take(files: File[]): Promise<void> {
    const chosen = pickGguf(files);
    if ('fault' in chosen) return refuse(chosen.fault);
    if (isRunning) return refuse('The model is busy. Stop the run, then drop the file again.');
    if (models.inventory.space === 'none')
      return refuse('This browser lets the page store nothing. Give the file’s URL under Manage instead.');

    const { name } = chosen.picked;
    const id = pickedId(chosen.picked);
    const copying = (news = {
      tone: 'busy',
      text: `Copying ${name} into this browser. Nothing is uploaded.`,
      id,
    });
    const isStored = await models.import(chosen.picked, chosen.files);
    if (news !== copying) return;
    const failure = models.downloads.failures.get(id);
    if (failure) refuse(failure);
    else news = isStored ? { tone: 'ok', text: `${name} is stored and selected. Press Run.` } : undefined;
  }

  function refuse(text: string): void {
    news = { tone: 'error', text };
  }

  $effect(() => {
    if (isRunning && news?.tone === 'ok') news = undefined;
  });
</script>

<div aria-live="polite">
  {#if news}
    {const { tone, text, id } = $derived(news)}
    <Banner {tone} {text} quotes ondismiss={id ? undefined : () => (news = undefined)}>
      {#if id}
        {#if progress}<span aria-live="off"><LoadMeter {progress} label="Copy" /></span>{/if}
        <button type="button" class="bridle-button small" onclick={() => models.downloads.cancel(id)}>
          Cancel the copy
        </button>
      {/if}
    </Banner>
  {/if}
</div>

<style>
  span {
    flex: 1 1 200px;
  }
</style>
