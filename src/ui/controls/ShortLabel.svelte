<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import Icon from './Icon.svelte';

  const { icon, text }: { icon: ComponentProps<typeof Icon>['name']; text: string } = $props();
</script>

<!-- A button's text, which gives way to an icon where the page is narrow. -->
<span class="icon" title={text} aria-hidden="true"><Icon name={icon} /></span><span class="text">{text}</span>

<style>
  .icon {
    display: none;
  }

  @container (width < 480px) {
    .icon {
      display: block;
      margin-inline: -4px;
    }

    .text {
      position: absolute;
      width: 1px;
      overflow: hidden;
      clip-path: inset(50%);
    }
  }
</style>
