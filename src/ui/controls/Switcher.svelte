<script lang="ts" generics="Value extends string">
  interface Props {
    label: string;
    options: Record<Value, { name: string }>;
    selected: Value;
    disabled?: boolean;
  }

  let { label, options, selected = $bindable(), disabled = false }: Props = $props();

  const group = $props.id();
</script>

<div role="radiogroup" aria-label={label}>
  {#each Object.entries<{ name: string }>(options) as [value, { name }] (value)}
    <label><input type="radio" name={group} {value} {disabled} bind:group={selected} />{name}</label>
  {/each}
</div>

<style>
  div {
    display: flex;
    align-self: stretch;
    margin-right: -10px;
  }

  label {
    position: relative;
    display: flex;
    align-items: center;
    padding: 0 10px;
    font-weight: 500;
  }

  label:hover:has(:enabled),
  label:has(:checked) {
    color: var(--bridle-text);
  }

  /* Covers its label, and draws the underline and the focus ring. */
  input {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    outline-offset: -2px;
    cursor: pointer;
  }

  input:disabled {
    cursor: default;
  }

  input:checked {
    border-bottom: 2px solid var(--bridle-accent);
  }

  @container (width < 420px) {
    div:has(label:nth-child(4)) {
      flex: 1;
      justify-content: space-between;
      margin-left: -10px;
    }

    label {
      padding: 0 6px;
    }
  }
</style>
