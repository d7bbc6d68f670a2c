// The public types. In Node this file stands in for the elements, so it must hold nothing else.
import type { GenerateRequest, GenerateResult } from '../../engine/index.ts';
import type { Diagnostic } from '../../grammar/ir/diagnostic.ts';

type Listener<Target, E> = (this: Target, event: E) => unknown;

export interface BridleEditorEventMap extends Omit<HTMLElementEventMap, 'change' | 'error'> {
  /** The user has edited it. Setting a property sends none. It bubbles. */
  change: Event;
  /** A check of the present constraint has ended. */
  diagnostics: CustomEvent<Diagnostic[]>;
  /** The element's code could not be loaded, or a run was refused or has failed. */
  error: CustomEvent<Error>;
}

export interface BridlePlaygroundEventMap extends BridleEditorEventMap {
  /** What the model has written since the last such event. */
  tokens: CustomEvent<{ text: string; steps: NonNullable<GenerateResult['steps']> }>;
  result: CustomEvent<GenerateResult>;
}

/** It holds one constraint. Setting one of the five replaces it, and the others then read null. */
interface ConstraintElement<Events> extends Omit<HTMLElement, 'addEventListener' | 'removeEventListener'> {
  /** GBNF. */
  grammar: string | null;
  /** A JSON Schema. It reads as JSON or YAML text. */
  get schema(): string | null;
  set schema(value: string | object | boolean | null);
  /** A pattern for the whole answer, with no slashes. */
  regex: string | null;
  /** A Lark grammar. */
  lark: string | null;
  /** Tools in OpenAI's shape. They read as JSON or YAML text. */
  get tools(): string | null;
  set tools(value: string | readonly object[] | null);
  theme: 'auto' | 'light' | 'dark';
  readonly: boolean;

  addEventListener<Type extends keyof Events>(
    type: Type,
    listener: Listener<this, Events[Type]>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...args: Parameters<EventTarget['addEventListener']>): void;
  removeEventListener<Type extends keyof Events>(
    type: Type,
    listener: Listener<this, Events[Type]>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...args: Parameters<EventTarget['removeEventListener']>): void;
}

type NumberSetting =
  | 'temperature'
  | 'seed'
  | 'maxTokens'
  | 'topK'
  | 'topP'
  | 'minP'
  | 'repeatPenalty'
  | 'presencePenalty'
  | 'frequencyPenalty'
  | 'reasoningBudget'
  | 'contextSize';

/** The settings under Generate and under the editor, by a request's names. Null is an empty field. */
export interface PlaygroundSettings
  extends
    Partial<Record<NumberSetting, number | null>>,
    Pick<
      GenerateRequest,
      | 'thinking'
      | 'showSchema'
      | 'jumpForward'
      | 'closeInTime'
      | 'whenOverruled'
      | 'parallelToolCalls'
      | 'as'
      | 'toolFormat'
    > {
  unconstrained?: boolean;
  unsupported?: 'refuse' | 'ignore';
  toolChoice?: 'auto' | 'required' | 'none';
  triggers?: { type: 'word' | 'pattern' | 'pattern_full' | 'token'; value: string }[];
}

export interface BridlePlaygroundElement extends ConstraintElement<BridlePlaygroundEventMap> {
  system: string;
  prompt: string;
  /** What `x-quote` strings are spans of. Null is the prompt. */
  source: string | null;
  /** It reads as those that differ from the defaults. Setting it, also as JSON text, resets the others. */
  get settings(): PlaygroundSettings;
  set settings(value: PlaygroundSettings | string | null);
  /** A model's id or URL. Null leaves the choice to the device. */
  model: string | null;
  /** Where models come from, in place of Hugging Face. */
  hub: string | null;
  /** Ends any earlier run, and loads the model if need be. Rejects with an `AbortError` if it is stopped. */
  run(): Promise<GenerateResult>;
  stop(): void;
}

export interface BridleEditorElement extends ConstraintElement<BridleEditorEventMap> {
  /** The text in the editor, which is what its form sends. */
  value: string;
  name: string;
  required: boolean;
  disabled: boolean;
  readonly form: HTMLFormElement | null;
  readonly validity: ValidityState;
  readonly validationMessage: string;
  checkValidity(): boolean;
  reportValidity(): boolean;
}

declare global {
  interface HTMLElementTagNameMap {
    'bridle-playground': BridlePlaygroundElement;
    'bridle-editor': BridleEditorElement;
  }
}
