<script lang="ts">
  import { KINDS } from '../constraint.ts';
  import Menu from '../controls/Menu.svelte';
  import type { WorkspaceStore } from '../workspace/store.svelte.ts';
  import { withExample, type Example } from './example.ts';
  import { examples } from './index.ts';

  const { store }: { store: WorkspaceStore } = $props();

  const items = examples.map((example, index) => ({
    label: example.title,
    hint: `${KINDS[example.constraint.kind].name} · ${example.about}`,
    startsGroup: index > 0 && example.constraint.kind !== examples[index - 1].constraint.kind,
    onselect: () => load(example),
  }));

  function load(example: Example): void {
    const text = `Loaded the example “${example.title}”. ${example.needs ?? ''}`;
    store.replace(withExample(store.workspace, example), 'loading the example', text.trim());
  }
</script>

<Menu label="Examples" {items} />
