import { mount, unmount } from 'svelte';
import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';
import type { Constraint } from '../constraint.ts';
import type { Theme, View } from './constraint-element.ts';
import EditorField from './EditorField.svelte';

export interface FieldState {
  constraint: Constraint;
  theme: Theme;
  readonly: boolean;
  disabled: boolean;
}

export interface EditorHost {
  read(): FieldState;
  onchange(constraint: Constraint): void;
  onchecked(constraint: Constraint, diagnostics: Diagnostic[]): void;
}

export function showEditor(target: HTMLElement, { read, onchange, onchecked }: EditorHost): View {
  let field = $state.raw(read());
  const props = {
    get field() {
      return field;
    },
    onchange,
    onchecked,
  };
  const component = mount(EditorField, { target, props });
  return { refresh: () => void (field = read()), destroy: () => void unmount(component) };
}
