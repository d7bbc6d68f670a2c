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
    flex: 0 1 120px;
    gap: 3px;
    min-width: 0;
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

  /* One line, which leaves the height to the answer. */
  @container numbers (width >= 580px) {
    label {
      flex: none;
      grid-template-columns: auto 68px;
      align-items: center;
      gap: 6px;
      margin-right: auto;
    }

    label:last-child {
      margin-right: 0;
    }

    input {
      appearance: textfield;
    }

    input::-webkit-inner-spin-button {
      display: none;
    }
  }
</style>
