import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compile, compileModule } from 'svelte/compiler';
import ts from 'typescript';

const STYLES = fileURLToPath(new URL('../src/ui/element/styles.ts', import.meta.url));
/** Hides a stylesheet from the bundler's own handling, which would put it in the host's document. */
const AS_SCRIPT = '.styles.js';

function adding(css: string): string {
  return `import { addStyles } from ${JSON.stringify(STYLES)};\naddStyles(${JSON.stringify(css)});\n`;
}

/** The theme sets its variables inside the shadow root, where they would hide the host page's. */
function withHostVariables(theme: string): string {
  let fromHost = '';
  const css = theme.replace(/--bridle-([\w-]+): ([^;]+);/g, (_, name: string, value: string) => {
    fromHost += `--bridle-host-${name}: var(--bridle-${name});`;
    return `--bridle-${name}: var(--bridle-host-${name}, ${value});`;
  });
  return `:host {${fromHost}}\n${css}`;
}

/** The part of the plugin interface that Vite and tsdown have in common. */
interface Plugin {
  name: string;
  enforce: 'pre';
  resolveId: { filter: { id: RegExp }; handler(id: string, importer?: string): string };
  load: { filter: { id: RegExp }; handler(id: string): Promise<{ code: string; moduleType: 'js' }> };
}

async function scriptFor(id: string): Promise<string> {
  const filename = id.replace(AS_SCRIPT, '');
  const source = await readFile(filename, 'utf8');
  if (filename.endsWith('.css'))
    return adding(filename.endsWith('theme.css') ? withHostVariables(source) : source);
  if (filename.endsWith('.ts')) {
    const compilerOptions = { target: ts.ScriptTarget.ESNext, verbatimModuleSyntax: true };
    return compileModule(ts.transpileModule(source, { compilerOptions }).outputText, { filename }).js.code;
  }
  const { js, css } = compile(source, { filename, runes: true, discloseVersion: false });
  return `${js.code}\n${css ? adding(css.code) : ''}`;
}

/** Compiles the page's components for the web components: all their CSS goes to the shadow roots. */
export function shadowComponents(): Plugin {
  return {
    name: 'shadow-components',
    enforce: 'pre',
    resolveId: {
      filter: { id: /\.css$/ },
      handler: (id, importer = '') => resolve(dirname(importer), id) + AS_SCRIPT,
    },
    load: {
      filter: { id: /\.(svelte|svelte\.ts|css\.styles\.js)$/ },
      handler: async (id) => ({ code: await scriptFor(id), moduleType: 'js' }),
    },
  };
}
