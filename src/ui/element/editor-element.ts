import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';
import { sameConstraint, type Constraint } from '../constraint.ts';
import type { BridleEditorElement } from './api.ts';
import { ConstraintElement, type View } from './constraint-element.ts';
import { FIELD_KINDS, isField, textOf } from './constraint-fields.ts';

const EMPTY: Constraint = { kind: 'gbnf', source: '' };

export class EditorElement extends ConstraintElement<View> implements BridleEditorElement {
  static formAssociated = true;
  static override observedAttributes = [
    ...ConstraintElement.observedAttributes,
    ...['value', 'name', 'required', 'disabled'],
  ];

  readonly #internals = this.attachInternals();
  #constraint = EMPTY;
  /** Of the present text. Undefined until its check ends. */
  #diagnostics: Diagnostic[] | undefined;

  constructor() {
    super({ delegatesFocus: true });
    // So that a <label> names it for screen readers.
    this.#internals.role = 'group';
    this.#tellForm();
  }

  get value(): string {
    return this.#constraint.source;
  }
  set value(value: string) {
    this._constraint = { ...this.#constraint, source: textOf(value) };
  }

  get name(): string {
    return this.getAttribute('name') ?? '';
  }
  set name(value: string) {
    this._reflect('name', value);
  }

  get required(): boolean {
    return this.hasAttribute('required');
  }
  set required(value: boolean) {
    this.toggleAttribute('required', Boolean(value));
  }

  get disabled(): boolean {
    return this.hasAttribute('disabled');
  }
  set disabled(value: boolean) {
    this.toggleAttribute('disabled', Boolean(value));
  }

  get form(): HTMLFormElement | null {
    return this.#internals.form;
  }

  get validity(): ValidityState {
    return this.#internals.validity;
  }

  get validationMessage(): string {
    return this.#internals.validationMessage;
  }

  checkValidity(): boolean {
    return this.#internals.checkValidity();
  }

  reportValidity(): boolean {
    return this.#internals.reportValidity();
  }

  override attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    super.attributeChangedCallback(name, before, value);
    // Beside `value`, a bare attribute such as `schema` only names the language.
    if (name === 'value' || (isField(name) && value === '')) this.value = this.getAttribute('value') ?? '';
    if (name === 'required') this.#tellForm();
  }

  formResetCallback(): void {
    const field = this.getAttributeNames().findLast(isField);
    const source = (field && this.getAttribute(field)) || this.getAttribute('value');
    this._constraint = { kind: field ? FIELD_KINDS[field] : this.#constraint.kind, source: textOf(source) };
  }

  formDisabledCallback(): void {
    this._view?.refresh();
  }

  formStateRestoreCallback(state: string): void {
    this.value = state;
  }

  protected get _constraint(): Constraint {
    return this.#constraint;
  }
  protected set _constraint(constraint: Constraint) {
    if (sameConstraint(constraint, this.#constraint)) return;
    this.#constraint = constraint;
    this.#diagnostics = undefined;
    this.#tellForm();
    this._view?.refresh();
  }

  protected async _loadView(): Promise<(target: HTMLElement) => View> {
    const { showEditor } = await import('./editor-view.svelte.ts');
    return (target) =>
      showEditor(target, {
        read: () => ({
          constraint: this.#constraint,
          theme: this.theme,
          readonly: this.readonly,
          disabled: this.matches(':disabled'),
        }),
        onchange: (constraint) => {
          this._constraint = constraint;
          this._emitChange();
        },
        onchecked: (constraint, diagnostics) => {
          if (!sameConstraint(constraint, this.#constraint)) return;
          this.#diagnostics = diagnostics;
          this.#tellForm();
          this._emit('diagnostics', structuredClone(diagnostics));
        },
      });
  }

  #tellForm(): void {
    this.#internals.setFormValue(this.value);
    const isEmpty = this.value === '';
    const fault = isEmpty ? this.required && 'Fill in this field.' : faultOf(this.#diagnostics);
    this.#internals.setValidity(
      fault ? { [isEmpty ? 'valueMissing' : 'customError']: true } : {},
      fault || '',
    );
  }
}

/** Unchecked text counts as faulty, or a quick submit could send a broken grammar. */
function faultOf(diagnostics: Diagnostic[] | undefined): string | undefined {
  if (!diagnostics) return 'This is still being checked. Try again in a moment.';
  const error = diagnostics.find(({ severity }) => severity === 'error');
  return error && `Line ${error.line}, column ${error.column}: ${error.message}`;
}
