<script lang="ts">
  import type { Tone } from './tone.ts';

  const { tone }: { tone: Tone } = $props();

  // Each tone has its own shape, so that none is told by colour alone.
  const CIRCLE = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5';
  const PATHS: Record<Tone, string> = {
    ok: `${CIRCLE}M5.25 8.25l2 2l3.5-4`,
    error: `${CIRCLE}M5.75 5.75l4.5 4.5m0-4.5l-4.5 4.5`,
    warning: 'M8 2L1.5 13.5h13zM8 6.5v3m0 2v.01',
    info: `${CIRCLE}M8 7.5V11M8 5v.01`,
    idle: CIRCLE,
    busy: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  };
</script>

<svg
  class={tone}
  style:color="var(--bridle-{tone}, var(--bridle-muted))"
  viewBox="0 0 16 16"
  aria-hidden="true"
>
  <path d={PATHS[tone]} />
</svg>

<style>
  svg {
    flex: none;
    width: 15px;
    height: 1lh;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }

  @media (prefers-reduced-motion: no-preference) {
    .busy {
      animation: turn 1.2s steps(12) infinite;
    }
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }
</style>
