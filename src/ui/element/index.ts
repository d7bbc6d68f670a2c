import { EditorElement } from './editor-element.ts';
import { PlaygroundElement } from './playground-element.ts';

const ELEMENTS = { 'bridle-editor': EditorElement, 'bridle-playground': PlaygroundElement };

// A server has no registry, and a second copy of this module finds the names taken.
for (const [name, element] of Object.entries(ELEMENTS)) {
  if (globalThis.customElements && !customElements.get(name)) customElements.define(name, element);
}
