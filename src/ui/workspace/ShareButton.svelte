<script lang="ts">
  import { messageOf } from '../../request/engine-error.ts';
  import CopyButton from '../controls/CopyButton.svelte';
  import Dialog from '../controls/Dialog.svelte';
  import ShortLabel from '../controls/ShortLabel.svelte';
  import { KINDS } from '../constraint.ts';
  import type { Entry } from './library.ts';
  import { toFragment } from './link.ts';

  interface Props {
    entry: Entry;
    model: string | undefined;
    /** The address of a page that opens links. */
    base: string;
  }

  const { entry, model, base }: Props = $props();

  const { kind, drafts, settings } = $derived(entry.history.present);
  let open = $state(false);
</script>

<button type="button" class="bridle-button quiet" onclick={() => (open = true)}>
  <ShortLabel icon="share" text="Share" />
</button>

<Dialog title="Share a link" width={560} bind:open>
  <p>
    The link holds the {KINDS[kind].noun.toLowerCase()} on screen, with its prompts, test strings, settings and
    choice of model. All of it is in the part after the #, which browsers send to no server.
  </p>
  {#await toFragment({ name: entry.name, kind, drafts: { [kind]: drafts[kind] }, settings, model })}
    <div></div>
  {:then fragment}
    <div>
      <input
        class="bridle-field"
        aria-label="Link"
        readonly
        value={base + fragment}
        onfocus={({ currentTarget }) => currentTarget.select()}
        {@attach (input) => input.focus()}
      />
      <CopyButton text={base + fragment} label="Copy link" look="primary" />
    </div>
  {:catch error}
    <div role="alert">This workspace {messageOf(error)}</div>
  {/await}
</Dialog>

<style>
  p {
    margin: 0 0 12px;
    color: var(--bridle-muted);
  }

  div {
    display: flex;
    gap: 8px;
    min-height: 30px;
  }

  input {
    flex: 1;
    font: var(--bridle-code-font);
  }

  [role='alert'] {
    color: var(--bridle-error);
  }
</style>
