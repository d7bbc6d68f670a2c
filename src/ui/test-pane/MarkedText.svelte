<script lang="ts">
  import { asShown, offsetIn, shownOffsetOf, withEdit } from './line-breaks.ts';

  interface Props {
    text: string;
    label: string;
    /** The id of its verdict. */
    describedBy: string;
    /** Where the text stops fitting, in UTF-16 units. */
    rejectedAt?: number;
    readonly: boolean;
    oninput: (text: string) => void;
    /** Undefined when the caret leaves. */
    oncaret: (offset: number | undefined) => void;
  }

  const { text, label, describedBy, rejectedAt, readonly, oninput, oncaret }: Props = $props();

  let field: HTMLTextAreaElement;
  const shown = $derived(asShown(text));
  const faultAt = $derived(rejectedAt === undefined ? undefined : shownOffsetOf(text, rejectedAt));
  const [fault = ''] = $derived(faultAt === undefined ? '' : shown.slice(faultAt, faultAt + 2));

  export function focus(): void {
    field.focus();
  }

  // A change of selection can be reported after its row has gone, when `field` is null.
  function reportCaret(): void {
    if (field?.matches(':focus')) oncaret(offsetIn(text, field.selectionStart));
  }
</script>

<div class="bridle-field">
  <div class="stack">
    <!-- A textarea cannot mark its text, so a copy behind it does, and gives it its height. -->
    <div class="copy" aria-hidden="true">
      {shown.slice(0, faultAt)}{#if faultAt !== undefined}<mark class={{ break: fault === '\n' }}>
          {fault}
        </mark><span>{shown.slice(faultAt + fault.length)}</span>{/if}&ZeroWidthSpace;
    </div>
    <textarea
      bind:this={field}
      value={shown}
      rows="1"
      placeholder="Empty text"
      spellcheck="false"
      autocapitalize="off"
      aria-label={label}
      aria-describedby={describedBy}
      {readonly}
      oninput={() => {
        oninput(withEdit(text, field.value, field.selectionEnd));
        reportCaret();
      }}
      onselectionchange={reportCaret}
      onkeyup={reportCaret}
      onclick={reportCaret}
      onfocus={reportCaret}
      onblur={() => oncaret(undefined)}></textarea>
  </div>
</div>

<style>
  .bridle-field {
    min-height: 26px;
    /* Its verdict is beneath it, and must stay in sight. */
    max-height: clamp(70px, 13vh, 180px);
    padding: 0;
    overflow: auto;
    border-color: var(--bridle-border);
  }

  .bridle-field:focus-within {
    outline: 2px solid var(--bridle-accent);
    outline-offset: -1px;
  }

  .stack {
    position: relative;
  }

  .copy,
  textarea {
    padding: 2px 8px;
    font: var(--bridle-code-font);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    tab-size: 4;
  }

  .copy {
    color: transparent;
  }

  textarea {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    overflow: hidden;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
  }

  mark {
    background: color-mix(in srgb, var(--bridle-error) 28%, transparent);
    box-shadow: 0 2px var(--bridle-error);
    color: inherit;
  }

  mark.break::before {
    content: ' ';
  }

  span {
    background: color-mix(in srgb, var(--bridle-error) 8%, transparent);
  }
</style>
