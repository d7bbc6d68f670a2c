<script lang="ts">
  import type { Checker } from '../check/checker.ts';
  import type { LiveCheck } from '../check/live-check.svelte.ts';
  import type { Span } from '../constraint.ts';
  import PaneHeading from '../controls/PaneHeading.svelte';
  import type { Models } from '../model/models.svelte.ts';
  import type { Draft } from '../workspace/workspace.ts';
  import { requestOf } from './request.ts';
  import RunForm from './RunForm.svelte';
  import { Runner } from './runner.svelte.ts';
  import RunResult from './RunResult.svelte';
  import type { Settings } from './settings.ts';

  interface Props {
    draft: Draft;
    settings: Settings;
    models: Models;
    check: LiveCheck;
    checker: Checker;
    readonly?: boolean;
    ondraft: (change: Partial<Draft>) => void;
    onsettings: (settings: Settings) => void;
    onhighlight?: (spans: Span[]) => void;
    onevent?: (event: { type: 'tokens' | 'result' | 'error'; detail: unknown }) => void;
  }

  const { draft, settings, models, check, ondraft, onsettings }: Props = $props();

  // svelte-ignore state_referenced_locally
  const runner = new Runner(
    {
      matching: () => undefined,
      load: (options) => models.engine(options),
      empty: async () => models.unload(),
    },
    check,
  );
  let form: RunForm;

  export function run(): void {
    form.submit();
  }

  export function stop(): void {
    runner.stop();
  }
</script>

<PaneHeading title="Generate" />
<RunForm
  bind:this={form}
  bind:prompt={() => draft.prompt, (prompt) => ondraft({ prompt })}
  bind:settings={() => settings, onsettings}
  busy={runner.busy}
  stopLabel={runner.state.phase === 'loading' ? 'Cancel' : 'Stop'}
  onrun={() =>
    runner.run({
      constraint: settings.unconstrained ? undefined : draft.constraint,
      load: { contextSize: settings.contextSize ?? undefined },
      request: requestOf(draft, settings),
    })}
  onstop={stop}
/>
<RunResult
  {runner}
  inEditor={draft.constraint}
  loadNotice={models.notice}
  fallback={undefined}
  onfallback={run}
/>
