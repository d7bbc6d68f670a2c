<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';

  interface Props extends Pick<HTMLInputAttributes, 'min' | 'max' | 'step' | 'placeholder' | 'title'> {
    label: string;
    value: number | null;
  }

  let { label, value = $bindable(), ...attributes }: Props = $props();
</script>

<label>
  <span>{label}</span>
  <input class="bridle-field" type="number" bind:value {...attributes} />
</label>

<style>
  label {
    display: grid;
    gap: 3px;
  }

  span {
    color: var(--bridle-muted);
    font-size: 12px;
    white-space: nowrap;
  }

  input {
    width: 100%;
    font-variant-numeric: tabular-nums;
  }
</style>
