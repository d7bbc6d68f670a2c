// Constructed sheets, because a Content-Security-Policy without 'unsafe-inline' blocks <style> elements.

let collected = '';
let sheet: CSSStyleSheet | undefined;

/** The build turns each component's CSS into a call of this, so one that loads late reaches every element. */
export function addStyles(css: string): void {
  collected += css;
  sheet?.replaceSync(collected);
}

export function adoptStyles(root: ShadowRoot): void {
  if (!sheet) (sheet = new CSSStyleSheet()).replaceSync(collected);
  root.adoptedStyleSheets = [sheet];
}
