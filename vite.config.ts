import { svelte } from '@sveltejs/vite-plugin-svelte';
import { defineConfig } from 'vite';
import { ISOLATION } from './src/ui/offline/isolation-headers.ts';
import { nameWorkerChunk, offline } from './tools/offline-site.ts';

export default defineConfig({
  // Relative, so that the site works from any sub-folder of a static host.
  base: './',
  plugins: [svelte(), offline()],
  server: { headers: ISOLATION },
  // Only module workers can import a model runtime lazily.
  worker: { format: 'es', rolldownOptions: { output: { chunkFileNames: nameWorkerChunk } } },
  build: { outDir: 'dist/app', target: 'es2023' },
});
