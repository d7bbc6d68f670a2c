<script lang="ts">
  import { messageOf } from '../../request/engine-error.ts';
  import { findModel } from '../../hub/catalogue.ts';
  import { pickedOf } from '../../hub/store/picked-copies.ts';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import { formatBytes } from '../../hub/format-bytes.ts';
  import type { ModelChoice } from './choices.ts';
  import LoadMeter from './LoadMeter.svelte';
  import type { Models } from './models.svelte.ts';

  interface Props {
    models: Models;
    choice: ModelChoice;
    /** The name that the list's radio buttons share. */
    group: string;
    disabled: boolean;
    /** The button that has the focus is about to go. */
    onleave: () => void;
  }

  const { models, choice, group, disabled, onleave }: Props = $props();
  const { id, name, size, stored, isUnchecked, obstacle, shortage } = $derived(choice);
  const { downloads } = $derived(models);

  const MISSING_SHOWN = 3;
  const STATE_NAMES = { whole: 'Stored', partly: 'Partly stored', none: 'Not stored' };

  let confirming = $state(false);

  const kept = $derived(stored?.state ?? 'none');
  const progress = $derived(models.progressOf(id));
  const downloading = $derived(downloads.progress.has(id));
  const failure = $derived(downloads.failures.get(id));
  const canDownload = $derived(
    !isUnchecked &&
      kept !== 'whole' &&
      !obstacle &&
      !progress &&
      !pickedOf(id) &&
      models.inventory.space !== 'none',
  );
  const transfer = $derived(pickedOf(id) ? 'Copying' : 'Downloading');
  const action = $derived(downloading ? 'Cancel' : 'Download');
  const removal = $derived(kept === 'none' ? 'Remove' : confirming ? 'Really delete' : 'Delete');

  function listMissing(names: string[]): string {
    const more = names.length - MISSING_SHOWN;
    return names.slice(0, MISSING_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
  }

  async function remove(): Promise<void> {
    // A whole model is a long download, so it takes a second press.
    confirming = kept === 'whole' && !confirming;
    if (confirming) return;
    onleave();
    const gone = id;
    await models.delete(gone).catch((error: unknown) => {
      models.downloads.failures.set(gone, `It could not be deleted (${messageOf(error)}). Try again.`);
    });
  }
</script>

<li>
  <label>
    <input
      type="radio"
      name={group}
      checked={id === models.selected}
      disabled={disabled || Boolean(obstacle)}
      onchange={() => models.select(id)}
    />
    <span><b>{name}</b> <span class="muted">{size}</span></span>
  </label>

  <div class={['actions', { idle: obstacle && kept === 'none' }]}>
    <span class="muted" aria-live="polite">
      {#if kept === 'whole'}<Mark tone="ok" />{/if}{downloading
        ? transfer
        : isUnchecked
          ? 'Checking…'
          : STATE_NAMES[kept]}
    </span>
    {#if downloading || canDownload}
      <button
        type="button"
        class="bridle-button small"
        aria-label="{action} {name}"
        onclick={() => (downloading ? downloads.cancel(id) : downloads.start(id))}
      >
        {action}
      </button>
    {/if}
    {#if !progress && !isUnchecked && (kept !== 'none' || !findModel(id))}
      <button
        type="button"
        class={['bridle-button small', { confirming }]}
        aria-label="{removal} {name}"
        {disabled}
        onclick={remove}
        onblur={() => (confirming = false)}
      >
        {removal}
      </button>
    {/if}
  </div>

  {#if progress?.phase === 'download'}
    <div class="detail"><LoadMeter {progress} label="Download of {name}" /></div>
  {:else if failure}
    <p class="detail" role="alert"><Mark tone="error" /><span><Message text={failure} /></span></p>
  {:else if obstacle}
    <p class="detail muted">{obstacle}</p>
  {:else if shortage}
    <p class="detail"><Mark tone="warning" />{shortage} Delete a stored model, or choose a smaller one.</p>
  {:else if stored?.state === 'partly'}
    <p class="detail muted">Has {formatBytes(stored.storedBytes)}. Lacks {listMissing(stored.missing)}.</p>
  {/if}
</li>

<style>
  li {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 2px 12px;
    padding: 8px 12px;
    overflow-wrap: anywhere;
  }

  li:not(:first-child) {
    border-top: 1px solid var(--bridle-border);
  }

  label {
    display: flex;
    flex: 1 1 200px;
    align-items: center;
    gap: 9px;
    min-height: 26px;
  }

  input {
    flex: none;
    width: 14px;
    margin: 0;
  }

  b {
    margin-right: 4px;
    font-weight: 600;
  }

  .muted {
    color: var(--bridle-muted);
  }

  .actions,
  .actions span {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .actions {
    margin-left: 23px;
  }

  .actions.idle {
    display: none;
  }

  .actions span {
    margin-right: 4px;
  }

  .confirming {
    border-color: var(--bridle-error);
    color: var(--bridle-error);
  }

  .detail {
    display: flex;
    flex-basis: 100%;
    gap: 6px;
    margin: 0;
    padding-left: 23px;
    font-size: 12px;
  }
</style>
