import { defineConfig } from 'vite';
import { shadowComponents } from './shadow-components.ts';
import site from '../vite.config.ts';

// The web components as one module script, with all that it loads beside it. `--mode site` adds it to the built
// site, whose workers and runtimes it then shares: built alike, they get the same names.
export default defineConfig(({ mode }) => ({
  base: './',
  publicDir: false,
  plugins: [shadowComponents()],
  worker: site.worker,
  build: {
    target: site.build?.target,
    outDir: mode === 'site' ? 'dist/app' : 'dist/element',
    emptyOutDir: mode !== 'site',
    // Preloading would add <link> elements to the host's document.
    modulePreload: false,
    rolldownOptions: {
      input: 'src/ui/element/index.ts',
      output: {
        entryFileNames: mode === 'site' ? 'element.js' : 'bridle.js',
        chunkFileNames: 'element/[name]-[hash].js',
      },
    },
  },
}));
