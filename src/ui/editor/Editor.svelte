<script lang="ts">
  import { EditorState } from '@codemirror/state';
  import { EditorView } from '@codemirror/view';
  import { onMount, untrack } from 'svelte';
  import type { Fix } from '../../grammar/frontends/gbnf/editing/fixes.ts';
  import type { LiveCheck } from '../check/live-check.svelte.ts';
  import { sameConstraint, type Constraint, type Kind, type Span } from '../constraint.ts';
  import Banner from '../controls/Banner.svelte';
  import { applyEdits, editBetween } from './changes.ts';
  import type { CommandName } from './commands.ts';
  import { editorExtensions, setReadonly } from './extensions.ts';
  import type { Reply } from './gbnf/actions.ts';
  import { showHighlight } from './highlight.ts';
  import { colourAs, languageOf } from './languages.ts';
  import RenameBar from './RenameBar.svelte';
  import { showSquiggles } from './squiggles.ts';

  interface Props {
    /** The editor follows it. Each kind keeps its own cursor and undo history. */
    constraint: Constraint;
    check: LiveCheck;
    /** Outermost first. */
    highlight?: Span[];
    readonly?: boolean;
    onchange: (constraint: Constraint) => void;
  }

  const { constraint, check, highlight = [], readonly = false, onchange }: Props = $props();

  const kind = $derived(constraint.kind);
  const source = $derived(constraint.source);
  const language = $derived(languageOf(constraint));
  const parked: Partial<Record<Kind, EditorState>> = {};
  let parent: HTMLElement;
  let view: EditorView;
  let shownKind: Kind;
  let reply: Reply = $state.raw();
  let height = $state(0);

  const reportEdits = EditorView.updateListener.of(({ docChanged, selectionSet, state }) => {
    if (docChanged || selectionSet) reply = undefined;
    if (!docChanged) return;
    const text = state.doc.toString();
    if (text !== source) onchange({ ...constraint, source: text });
  });

  function freshState(): EditorState {
    return EditorState.create({ doc: source, extensions: [editorExtensions(constraint, run), reportEdits] });
  }

  // Effects run in the order written, so those below always find the right text in the view.
  onMount(() => {
    view = new EditorView({ parent, state: freshState() });
    shownKind = kind;
    return () => view.destroy();
  });

  $effect(() => {
    if (kind === shownKind) return;
    parked[shownKind] = view.state;
    shownKind = kind;
    // Not `setState`: completion's timers would go on to look for their fields in the other kind's state.
    view.destroy();
    view = untrack(() => new EditorView({ parent, state: parked[kind] ?? freshState() }));
    reply = undefined;
  });

  $effect(() => {
    const [text, shown] = [source, view.state.doc.toString()];
    void kind;
    // The view turns CRLF into LF, and `reportEdits` then hands that on.
    if (text !== shown) untrack(() => applyEdits(view, { edits: [editBetween(shown, text)] }));
  });

  $effect(() => {
    void kind;
    setReadonly(view, readonly);
    return colourAs(view, language);
  });

  $effect(() => check.edited(constraint));

  $effect(() => {
    const { report } = check;
    if (report && isCurrent(report.constraint))
      showSquiggles(view, report.diagnostics, readonly ? undefined : applyFix);
  });

  $effect(() => {
    // Where the panes are tabs, the editor can scroll to a highlight only once it is on show.
    void [kind, height];
    showHighlight(view, highlight);
  });

  function isCurrent(checked: Constraint): boolean {
    return sameConstraint(checked, constraint) && checked.source === view.state.doc.toString();
  }

  /** Undefined if the editor has meanwhile left GBNF. */
  async function loadServices(): Promise<typeof import('./gbnf/index.ts') | undefined> {
    const services = await import('./gbnf/index.ts');
    if (shownKind !== 'gbnf') return undefined;
    services.installServices(view);
    return services;
  }

  function prepare(): void {
    // If they cannot load, a command says so when it is tried.
    if (kind === 'gbnf') loadServices().catch(() => {});
  }

  export async function run(name: CommandName): Promise<void> {
    view.focus();
    const services = await loadServices().catch(() => {
      reply = 'The editing commands could not be loaded. Reload the page to try again.';
    });
    if (services) reply = await services.ACTIONS[name](view, () => check.checkNow(constraint));
  }

  /** For a fix from the latest report. If the text has changed since, its offsets are wrong, so it is dropped. */
  export function applyFix(fix: Fix): void {
    const { report } = check;
    if (!report || !isCurrent(report.constraint)) return;
    if (!report.diagnostics.some(({ fixes }) => fixes?.includes(fix))) return;
    applyEdits(view, fix);
    view.focus();
  }

  export function select({ from, to }: Span): void {
    // The span may come from a report on a longer, earlier text.
    const { length } = view.state.doc;
    view.dispatch({
      selection: { anchor: Math.min(from, length), head: Math.min(to, length) },
      scrollIntoView: true,
    });
    view.focus();
  }

  function closeReply(): void {
    reply = undefined;
    view.focus();
  }
</script>

<div class="editor" part="editor" bind:clientHeight={height}>
  <!-- svelte-ignore a11y_no_static_element_interactions -->
  <div class="view" bind:this={parent} onfocusin={prepare} onpointerenter={prepare}></div>
  <div aria-live="polite">
    {#if typeof reply === 'string'}<Banner tone="info" text={reply} quotes ondismiss={closeReply} />{/if}
  </div>
  {#if typeof reply === 'object'}
    {#key reply}<RenameBar renaming={reply} onclose={closeReply} />{/key}
  {/if}
</div>

<style>
  .editor {
    display: flex;
    flex-direction: column;
    height: 100%;
  }

  .view {
    flex: 1;
    min-height: 0;
  }
</style>
