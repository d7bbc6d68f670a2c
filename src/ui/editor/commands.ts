export interface Command {
  label: string;
  /** In CodeMirror's notation. */
  key: string;
}

/** What can be done to GBNF. The code is in gbnf/, and loads when the editor is first used. */
export const GBNF_COMMANDS = {
  complete: { label: 'Suggest', key: 'Ctrl-Space' },
  explain: { label: 'Explain this', key: 'Mod-i' },
  goToRule: { label: 'Go to rule', key: 'F12' },
  rename: { label: 'Rename rule', key: 'F2' },
  fix: { label: 'Quick fix', key: 'Mod-.' },
  format: { label: 'Format', key: 'Shift-Alt-f' },
} satisfies Record<string, Command>;

export type CommandName = keyof typeof GBNF_COMMANDS;

/** As a keyboard shows it. */
export function spellKey(key: string): string {
  const parts = key.replace('Mod', /Mac|iP/.test(navigator.platform) ? '⌘' : 'Ctrl').split('-');
  return parts.map((part) => part[0].toUpperCase() + part.slice(1)).join('+');
}
