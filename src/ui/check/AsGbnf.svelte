<script lang="ts">
  import { messageOf } from '../../request/engine-error.ts';
  import { isError } from '../../grammar/ir/diagnostic.ts';
  import type { Constraint } from '../constraint.ts';
  import CopyButton from '../controls/CopyButton.svelte';
  import Mark from '../controls/Mark.svelte';
  import Message from '../controls/Message.svelte';
  import { gbnfViewer } from '../editor/gbnf-viewer.ts';
  import type { Checker } from './checker.ts';
  import type { AsGbnf } from './checks.ts';
  import type { Report } from './live-check.svelte.ts';

  interface Props {
    /** Of the text in the editor. Undefined while that is being checked. */
    report: Report | undefined;
    checker: Checker;
    onedit?: (constraint: Constraint) => void;
  }

  const { report, checker, onedit }: Props = $props();

  /** Writing GBNF can take long, and would hold up the checks of someone still typing. */
  const PAUSE_MS = 250;
  let result: (AsGbnf & { report: Report }) | undefined = $state.raw();
  let isFirst = true;

  const gbnf = $derived(result && 'gbnf' in result ? result.gbnf : '');
  const stale = $derived(result?.report !== report);

  async function write({ constraint, diagnostics }: Report): Promise<AsGbnf> {
    const fault = diagnostics.find(isError);
    if (fault) return { refusal: `Line ${fault.line} must be mended first. ${fault.message}` };
    return checker.call('toGbnf', constraint).catch((error: unknown) => ({ refusal: messageOf(error) }));
  }

  $effect(() => {
    const asked = report;
    if (!asked) return;
    const update = async (): Promise<void> => {
      const written = await write(asked);
      if (asked === report) result = { ...written, report: asked };
    };
    const timer = setTimeout(update, isFirst ? 0 : PAUSE_MS);
    isFirst = false;
    return () => clearTimeout(timer);
  });
</script>

<section aria-label="As GBNF" aria-busy={stale}>
  {#if !result}
    <p><Mark tone="busy" />Writing GBNF…</p>
  {:else if 'refusal' in result}
    <p><Mark tone="error" /><span><Message text={result.refusal} /></span></p>
  {:else}
    <div class="actions" inert={stale}>
      <span>In a form that llama.cpp loads</span>
      <CopyButton text={gbnf} />
      {#if onedit}
        <button
          type="button"
          class="bridle-button small"
          onclick={() => onedit({ kind: 'gbnf', source: gbnf })}
        >
          Edit as GBNF
        </button>
      {/if}
    </div>
    <div class="text" {@attach gbnfViewer(gbnf, 'Generated GBNF')}></div>
  {/if}
</section>

<style>
  section {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  section[aria-busy='true'] {
    opacity: 0.45;
    transition: opacity 0.2s 0.6s;
  }

  p {
    display: flex;
    gap: 8px;
    margin: 0;
    padding: 11px 16px;
    overflow-wrap: anywhere;
  }

  .actions {
    display: flex;
    align-items: center;
    gap: 6px;
    padding: 6px 16px 0;
  }

  .actions span {
    flex: 1;
    color: var(--bridle-muted);
    font-size: 12px;
    line-height: 1.25;
  }

  .text {
    flex: 1;
    min-height: 0;
  }
</style>
