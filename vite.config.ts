import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';

export default defineConfig({
  // Relative, so that the site works from any sub-folder of a static host.
  base: './',
  plugins: [svelte()],
  // Only module workers can import a model runtime lazily.
  worker: { format: 'es' },
  build: { outDir: 'dist/app', target: 'es2023' },
});
