import type { GenerateResult } from '../../engine/index.ts';
import type { Constraint } from '../constraint.ts';
import { openingWorkspace } from '../examples/opening.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { BridlePlaygroundElement, PlaygroundSettings } from './api.ts';
import { ConstraintElement } from './constraint-element.ts';
import { textOf } from './constraint-fields.ts';
import { draftIn, withConstraint, withDraft, type Prompts } from './host-edits.ts';
import { readSettings, settingsOf, withSettings } from './host-settings.ts';
import type { PlaygroundView } from './playground-view.svelte.ts';

export class PlaygroundElement extends ConstraintElement<PlaygroundView> implements BridlePlaygroundElement {
  static override observedAttributes = [
    ...ConstraintElement.observedAttributes,
    ...['system', 'prompt', 'source', 'settings', 'model', 'hub'],
  ];

  readonly #given: Prompts = {};
  /** The work, while there is no view to hold it. */
  #parked = openingWorkspace;
  /** Stops a `run()` that is still waiting for the view. */
  #scriptedRun: AbortController | undefined;

  get system(): string {
    return draftIn(this.#workspace).system;
  }
  set system(value: string) {
    this.#give({ system: textOf(value) });
  }

  get prompt(): string {
    return draftIn(this.#workspace).prompt;
  }
  set prompt(value: string) {
    this.#give({ prompt: textOf(value) });
  }

  get source(): string | null {
    return this.getAttribute('source');
  }
  set source(value: string | null) {
    this._reflect('source', value);
  }

  get settings(): PlaygroundSettings {
    const workspace = this.#workspace;
    return settingsOf(draftIn(workspace).constraint, workspace.settings);
  }
  set settings(value: PlaygroundSettings | string | null) {
    this.#workspace = withSettings(this.#workspace, readSettings(value));
  }

  get model(): string | null {
    return this.getAttribute('model');
  }
  set model(value: string | null) {
    this._reflect('model', value);
  }

  get hub(): string | null {
    return this.getAttribute('hub');
  }
  set hub(value: string | null) {
    this._reflect('hub', value);
  }

  async run(): Promise<GenerateResult> {
    this.stop();
    const { signal } = (this.#scriptedRun = new AbortController());
    const view = await this._open();
    if (!view) throw new DOMException('Add the element to the page before running it.', 'InvalidStateError');
    return view.run(signal);
  }

  stop(): void {
    this.#scriptedRun?.abort();
    this._view?.stop();
  }

  override attributeChangedCallback(name: string, before: string | null, value: string | null): void {
    if (name === 'system' || name === 'prompt') this[name] = value ?? '';
    else if (name === 'settings') this.settings = value;
    else if (name !== 'hub') super.attributeChangedCallback(name, before, value);
    else if (value !== before && this._view) {
      // What is stored and what is loaded both belong to one hub.
      this._close();
      this.connectedCallback();
    }
  }

  protected get _constraint(): Constraint {
    return draftIn(this.#workspace).constraint;
  }
  protected set _constraint(constraint: Constraint) {
    this.#workspace = withConstraint(this.#workspace, constraint, this.#given);
  }

  protected async _loadView(): Promise<(target: HTMLElement) => PlaygroundView> {
    const { showPlayground } = await import('./playground-view.svelte.ts');
    return (target) =>
      showPlayground(target, {
        opening: this.#parked,
        hub: this.hub?.trim() || undefined,
        read: () => ({
          theme: this.theme,
          readonly: this.readonly,
          model: this.model?.trim() || undefined,
          source: this.source ?? undefined,
        }),
        onchange: () => this._emitChange(),
        onmodelchange: (model) => {
          this.model = model;
          this._emitChange();
        },
        emit: (type, detail) => this._emit(type, detail),
      });
  }

  protected override _close(): void {
    this.stop();
    this.#parked = this.#workspace;
    super._close();
  }

  get #workspace(): Workspace {
    return this._view?.workspace ?? this.#parked;
  }
  set #workspace(workspace: Workspace) {
    if (this._view) this._view.workspace = workspace;
    else this.#parked = workspace;
  }

  #give(prompts: Prompts): void {
    Object.assign(this.#given, prompts);
    this.#workspace = withDraft(this.#workspace, prompts);
  }
}
