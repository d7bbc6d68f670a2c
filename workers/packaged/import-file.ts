/**
 * Imports a self-contained module that the user's bundler has only copied. Had it seen the import, Vite
 * would have folded the module into the worker, to be fetched by everybody, or refused to build.
 */
export function importFile<Module>(url: URL): Promise<Module> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ url.href);
}
