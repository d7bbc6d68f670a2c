<script lang="ts">
  import { sameConstraint, type Constraint } from '../constraint.ts';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import Editor from '../editor/Editor.svelte';
  import type { LiveCheck } from './live-check.svelte.ts';
  import Problems from './Problems.svelte';

  let { constraint = $bindable(), check }: { constraint: Constraint; check: LiveCheck } = $props();

  let editor: Editor;

  $effect(() => check.edited(constraint));
</script>

<PaneHeading title="Grammar"><span>{constraint.kind.toUpperCase()}</span></PaneHeading>
<div>
  <Editor
    bind:this={editor}
    label="Grammar"
    initial={constraint}
    report={check.report}
    onchange={(edited) => (constraint = edited)}
  />
</div>
<Problems
  diagnostics={check.report?.diagnostics}
  stale={!check.report || !sameConstraint(check.report.constraint, constraint)}
  onselect={({ from, to }) => editor.select(from, to)}
/>

<style>
  div {
    flex: 1;
    min-height: 0;
  }

  @container (width < 860px) {
    div {
      flex: none;
      height: 304px;
    }
  }
</style>
