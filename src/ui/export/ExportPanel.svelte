<script lang="ts">
  import { messageOf } from '../../request/engine-error.ts';
  import type { Checker } from '../check/checker.ts';
  import type { Constraint } from '../constraint.ts';
  import CopyButton from '../controls/CopyButton.svelte';
  import Message from '../controls/Message.svelte';
  import Tabs from '../controls/Tabs.svelte';
  import { requestOf, type Question } from '../run/request.ts';
  import type { RunSettings } from '../run/settings.ts';
  import { download } from '../workspace/download.ts';
  import { curlSnippet } from './curl.ts';
  import { elementSnippet } from './element.ts';
  import { librarySnippet } from './library.ts';
  import { modelAddressOf } from './model-address.ts';
  import type { Snippet } from './snippet.ts';

  interface Props {
    question: Question;
    settings: RunSettings;
    model: string | undefined;
    hub: string | undefined;
    checker: Checker;
    /** The address of the module that registers the elements. */
    elementUrl: string;
  }

  const { question, settings, model, hub, checker, elementUrl }: Props = $props();
  const address = $derived(modelAddressOf(model, hub, document.baseURI));

  const FORMS = [
    {
      id: 'gbnf',
      label: 'GBNF',
      file: 'grammar.gbnf',
      write: async () => ({ text: await toGbnf(question.constraint), notes: [] }),
    },
    {
      id: 'library',
      label: 'JavaScript',
      file: 'generate.mjs',
      write: async () =>
        librarySnippet(await requestOf(question, settings), {
          ...address,
          contextSize: settings.contextSize ?? undefined,
        }),
    },
    {
      id: 'curl',
      label: 'curl',
      file: 'request.sh',
      write: () => curlSnippet(question, settings, toLlamaGbnf),
    },
    {
      id: 'element',
      label: 'HTML tag',
      file: 'playground.html',
      write: async () => elementSnippet(question, settings, address, elementUrl),
    },
  ] satisfies { id: string; label: string; file: string; write: () => Promise<Snippet> }[];

  let selected = $state('gbnf');
  const form = $derived(FORMS.find(({ id }) => id === selected) ?? FORMS[0]);

  async function toGbnf(constraint: Constraint): Promise<string> {
    return constraint.kind === 'gbnf' ? constraint.source : toLlamaGbnf(constraint);
  }

  async function toLlamaGbnf(constraint: Constraint): Promise<string> {
    const written = await checker.call('toLlamaGbnf', constraint, question.prompt);
    if ('refusal' in written) throw new Error(written.refusal);
    return written.gbnf;
  }

  async function write({ id, write }: typeof form): Promise<Snippet> {
    const [{ text, notes }, { diagnostics }] = await Promise.all([
      write(),
      checker.check(question.constraint),
    ]);
    const fault = diagnostics.find(({ severity }) => severity === 'error');
    if (fault) return { text, notes: [`The constraint has an error: ${fault.message}`] };
    const difference = id === 'gbnf' && diagnostics.find(({ code }) => code.startsWith('llama_'));
    const isForPrompt =
      ['gbnf', 'curl'].includes(id) && diagnostics.some(({ code }) => code === 'quote_without_source');
    const own = [
      difference && difference.message,
      isForPrompt && 'Its quotes are spans of this prompt, so another prompt needs another export.',
    ];
    return { text, notes: [...own.filter((note) => typeof note === 'string'), ...notes] };
  }
</script>

<div class="panel" {@attach (panel) => panel.querySelector('button')?.focus()}>
  <Tabs label="Export as" tabs={FORMS} bind:selected>
    {#await write(form)}
      <p>Writing…</p>
    {:then { text, notes }}
      <textarea class="bridle-field" aria-label="Exported text" readonly wrap="off" value={text}></textarea>
      <div class="foot">
        <p><Message text={notes.join(' ')} /></p>
        <button type="button" class="bridle-button" onclick={() => download(new File([text], form.file))}>
          Download
        </button>
        <CopyButton {text} look="primary" />
      </div>
    {:catch error}
      <p role="alert"><Message text={messageOf(error)} /></p>
    {/await}
  </Tabs>
</div>

<style>
  .panel {
    --bridle-tabs-inset: 0;

    display: flex;
    flex-direction: column;
    gap: 10px;
    height: min(480px, 68dvh);
  }

  textarea {
    flex: 1;
    padding: 10px 12px;
    border-color: var(--bridle-border);
    background: var(--bridle-chrome);
    font: var(--bridle-code-font);
    font-size: 12px;
    resize: none;
  }

  .foot {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    justify-content: end;
    gap: 8px;
    margin-top: 12px;
  }

  p {
    flex: 1 1 280px;
    margin: 0;
    color: var(--bridle-muted);
    font-size: 12px;
  }

  [role='alert'] {
    color: var(--bridle-error);
  }
</style>
