import { messageOf } from '../../request/engine-error.ts';
import type { Constraint } from '../constraint.ts';
import { constraintFrom, FIELD_KINDS, FIELDS, isField, type Field } from './constraint-fields.ts';
import './host.css';
import { adoptStyles } from './styles.ts';

export type Theme = 'auto' | 'light' | 'dark';

/** What an element shows. Its code is fetched when the first such element joins the page. */
export interface View {
  /** Reads the element's attributes again. */
  refresh(): void;
  destroy(): void;
}

// A server has no HTMLElement, and must still be able to import this.
const Base = globalThis.HTMLElement ?? Object;

/** What the two elements share: the constraint's four fields, the shadow root and the life of the view. */
export abstract class ConstraintElement<Shown extends View> extends Base {
  static observedAttributes = [...FIELDS, 'theme', 'readonly'];

  readonly #boundary = Object.assign(document.createElement('div'), { className: 'boundary' });
  #view: Shown | undefined;
  #opening: Promise<Shown | undefined> | undefined;
  #isUpgraded = false;

  constructor(options: { delegatesFocus?: boolean } = {}) {
    super();
    const root = this.attachShadow({ mode: 'open', ...options });
    adoptStyles(root);
    root.append(this.#boundary);
    // It would reach the page before the properties have changed. `change` comes after.
    root.addEventListener('input', (event) => event.stopPropagation());
  }

  get grammar(): string | null {
    return this.#read('grammar');
  }
  set grammar(value: string | null) {
    this.#write('grammar', value);
  }

  get schema(): string | null {
    return this.#read('schema');
  }
  set schema(value: string | object | boolean | null) {
    this.#write('schema', value);
  }

  get regex(): string | null {
    return this.#read('regex');
  }
  set regex(value: string | null) {
    this.#write('regex', value);
  }

  get lark(): string | null {
    return this.#read('lark');
  }
  set lark(value: string | null) {
    this.#write('lark', value);
  }

  get tools(): string | null {
    return this.#read('tools');
  }
  set tools(value: string | readonly object[] | null) {
    this.#write('tools', value);
  }

  get theme(): Theme {
    const theme = this.getAttribute('theme')?.toLowerCase();
    return theme === 'light' || theme === 'dark' ? theme : 'auto';
  }
  set theme(value: Theme) {
    this._reflect('theme', value);
  }

  get readonly(): boolean {
    return this.hasAttribute('readonly');
  }
  set readonly(value: boolean) {
    this.toggleAttribute('readonly', Boolean(value));
  }

  connectedCallback(): void {
    if (!this.#isUpgraded) this.#takeEarlyProperties();
    this._open().catch((error: unknown) => {
      this.#boundary.textContent = `Bridle could not be loaded: ${messageOf(error)}`;
      this._emit('error', error);
    });
  }

  disconnectedCallback(): void {
    // A move is a removal and then an insertion, and must keep the model.
    setTimeout(() => this.isConnected || this._close());
  }

  attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (isField(name)) this.#write(name, value);
    else if (value !== before) this.#view?.refresh();
  }

  protected abstract _constraint: Constraint;

  protected abstract _loadView(): Promise<(target: HTMLElement) => Shown>;

  protected get _view(): Shown | undefined {
    return this.#view;
  }

  /** Gives undefined if the element has meanwhile left the page. */
  protected _open(): Promise<Shown | undefined> {
    return (this.#opening ??= this._loadView()
      .then((show) => {
        if (this.#view || !this.isConnected) return this.#view;
        this.#boundary.replaceChildren();
        return (this.#view = show(this.#boundary));
      })
      .finally(() => (this.#opening = undefined)));
  }

  protected _close(): void {
    this.#view?.destroy();
    this.#view = undefined;
  }

  /** These do not bubble: an `error` that reached the window would be taken for a script's. */
  protected _emit(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }

  protected _emitChange(): void {
    this.dispatchEvent(new Event('change', { bubbles: true }));
  }

  protected _reflect(name: string, value: string | null | undefined): void {
    if (value === null || value === undefined) this.removeAttribute(name);
    else this.setAttribute(name, value);
  }

  #read(field: Field): string | null {
    const { kind, source } = this._constraint;
    return kind === FIELD_KINDS[field] ? source : null;
  }

  #write(field: Field, value: unknown): void {
    if (value !== null && value !== undefined) this._constraint = constraintFrom(field, value);
    else if (this.#read(field) !== null) this._constraint = constraintFrom(field, '');
  }

  /** A property that was set before this class was registered hides the class's own. */
  #takeEarlyProperties(): void {
    this.#isUpgraded = true;
    for (const name of (this.constructor as typeof ConstraintElement).observedAttributes) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      try {
        Reflect.set(this, name, value);
      } catch (error) {
        reportError(error);
      }
    }
  }
}
