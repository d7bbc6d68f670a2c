const CONTROLS =
  'button, a, select, summary, input:is([type=checkbox], [type=radio]), [role=button], [role=option]';

function controlOf({ target }: Event): Element | null {
  return target instanceof Element ? (target.closest('label') ?? target.closest(CONTROLS)) : null;
}

/** A button may be the same element and yet mean something else by now: the next row's fix, or "Really delete". */
function actsOnce(control: Element | null): boolean {
  return control?.matches('button:not([data-repeats])') ?? false;
}

/**
 * Makes a double click or a held Enter act once, and never on what has slid into the first control's place.
 * A button that is meant to be pressed again and again has `data-repeats`.
 */
export function ignoreSlips(root: HTMLElement): () => void {
  let first: Element | null = null;

  function ignore(event: Event): void {
    event.preventDefault();
    event.stopPropagation();
  }

  function onMouse(event: MouseEvent): void {
    const control = controlOf(event);
    if (event.detail === 1 && event.type === 'mousedown') first = control;
    else if (event.detail > 1 && control && (control !== first || actsOnce(control))) ignore(event);
  }

  function onKey(event: KeyboardEvent): void {
    if (event.repeat && event.key === 'Enter' && actsOnce(controlOf(event))) ignore(event);
  }

  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  root.addEventListener('mousedown', onMouse, options);
  root.addEventListener('click', onMouse, options);
  root.addEventListener('keydown', onKey, options);
  return () => listening.abort();
}
