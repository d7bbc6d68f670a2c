<script lang="ts">
  import { KINDS, sameConstraint, type Constraint, type Kind, type Span } from '../constraint.ts';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import Editor from '../editor/Editor.svelte';
  import KindSwitcher from './KindSwitcher.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import Problems from './Problems.svelte';

  interface Props {
    constraint: Constraint;
    check: LiveCheck;
    /** Outermost rule first. */
    highlight?: Span[];
    readonly?: boolean;
    onchange: (constraint: Constraint) => void;
    onkind: (kind: Kind) => void;
    /** An opened or dropped file, or "Edit as GBNF". Its kind may differ from the present one. */
    onopen: (constraint: Constraint) => void;
    onworkspacefile?: (file: File) => void;
  }

  const { constraint, check, onchange, onkind }: Props = $props();

  const kind = $derived(constraint.kind);

  let editor: Editor | undefined = $state();

  const report = $derived(check.report?.constraint.kind === kind ? check.report : undefined);

  $effect(() => check.edited(constraint));
</script>

<PaneHeading title={KINDS[kind].noun}><KindSwitcher bind:kind={() => kind, onkind} /></PaneHeading>
<div>
  {#key kind}
    <Editor
      bind:this={editor}
      label={KINDS[kind].noun}
      initial={constraint}
      {report}
      onchange={(source) => onchange({ ...constraint, source })}
    />
  {/key}
</div>
{#if kind === 'schema'}
  <label title="Such keywords become warnings, and the answer may break them">
    <input
      type="checkbox"
      checked={constraint.ignoresUnsupported ?? false}
      onchange={({ currentTarget }) => onchange({ ...constraint, ignoresUnsupported: currentTarget.checked })}
    />
    Ignore what cannot be enforced
  </label>
{/if}
<Problems
  diagnostics={report?.diagnostics}
  stale={!report || !sameConstraint(report.constraint, constraint)}
  onselect={({ from, to }) => editor?.select(from, to)}
/>

<style>
  div {
    flex: 1;
    min-height: 0;
  }

  label {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 8px 16px;
    border-top: 1px solid var(--bridle-border);
    cursor: pointer;
  }

  input {
    margin: 0;
  }

  @container (width < 860px) {
    div {
      flex: none;
      height: 304px;
    }
  }
</style>
