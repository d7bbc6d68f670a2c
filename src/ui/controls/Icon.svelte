<script lang="ts">
  const PATHS = {
    down: 'M4.5 6.5L8 10l3.5-3.5',
    tick: 'M3.5 8.5l3 3l6-7',
    close: 'M4 4l8 8m0-8l-8 8',
    undo: 'M5.5 3L2.5 6l3 3m-3-3h7.25a3.5 3.5 0 0 1 0 7H7',
    share: 'M6.5 9.5l3-3M7 4.5l1-1a3.2 3.2 0 0 1 4.5 4.5l-1 1M9 11.5l-1 1A3.2 3.2 0 0 1 3.5 8l1-1',
    code: 'M5 4.5L1.5 8L5 11.5M11 4.5L14.5 8L11 11.5M9 3l-2 10',
    sliders: 'M2 5h12M2 11h12M6 3v4M10 9v4',
    redo: 'M10.5 3l3 3l-3 3m3-3H6.25a3.5 3.5 0 0 0 0 7H9',
  };

  const { name }: { name: keyof typeof PATHS } = $props();
</script>

<svg viewBox="0 0 16 16" aria-hidden="true"><path d={PATHS[name]} /></svg>

<style>
  svg {
    display: block;
    flex: none;
    width: 15px;
    height: 15px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>
