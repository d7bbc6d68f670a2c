import type { Plugin, Rolldown } from 'vite';
import { VitePWA } from 'vite-plugin-pwa';

/** Writes the site's manifest and its service worker. */
export function offline(): Plugin[] {
  return VitePWA({
    strategies: 'injectManifest',
    srcDir: 'workers',
    filename: 'service-worker.ts',
    // The page registers it, so that an embed never does.
    injectRegister: false,
    injectManifest: {
      rollupFormat: 'iife',
      globPatterns: ['index.html', 'icon.svg', 'assets/*'],
      // The worker is told of web-llm too, and leaves it out of its first download.
      maximumFileSizeToCacheInBytes: Number.MAX_SAFE_INTEGER,
    },
    manifest: {
      name: 'Bridle',
      short_name: 'Bridle',
      theme_color: '#ffffff',
      icons: [
        { src: 'icon-192.png', sizes: '192x192', type: 'image/png' },
        { src: 'icon-512.png', sizes: '512x512', type: 'image/png' },
        { src: 'icon-maskable.png', sizes: '512x512', type: 'image/png', purpose: 'maskable' },
      ],
    },
  });
}

/** The service worker tells web-llm's file by its name. */
export function nameWorkerChunk({ moduleIds }: Rolldown.PreRenderedChunk): string {
  const isWebLlm = moduleIds.some((id) => id.includes('@mlc-ai/web-llm'));
  return `assets/${isWebLlm ? 'web-llm' : '[name]'}-[hash].js`;
}
