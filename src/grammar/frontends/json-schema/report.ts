import { GrammarError, locate, quote, type Diagnostic, type Finding } from '../../ir/diagnostic.ts';
import { LIMITS, withinStack } from '../../ir/limits.ts';
import type { SchemaPlace } from './document/place.ts';

interface Entry {
  severity: Finding['severity'];
  code: string;
  /** The message, after the words that name the place. */
  predicate: string;
}

/** The schemas of one list of tools share one. */
export interface SchemaBudget {
  spent: number;
}

function subjectOf(place: SchemaPlace): string {
  const address = `${place.source.uri}#${place.pointer}`;
  if (!place.parent) return place.source.uri ? `The schema at ${address}` : 'The schema';
  const isMember = place.parent.key === 'enum' && typeof place.key === 'number';
  return `${quote(isMember ? JSON.stringify(place.value) : `${place.key}`)} at ${address}`;
}

/** What compiling one schema finds, and how much work it has taken. */
export class SchemaReport {
  readonly #root: SchemaPlace;
  readonly #ignoresUnsupported: boolean;
  #entries = new Map<SchemaPlace, Entry>();
  #budget: SchemaBudget;

  constructor(root: SchemaPlace, ignoresUnsupported: boolean, budget: SchemaBudget = { spent: 0 }) {
    this.#budget = budget;
    this.#root = root;
    this.#ignoresUnsupported = ignoresUnsupported;
  }

  get hasErrors(): boolean {
    for (const { severity } of this.#entries.values()) if (severity === 'error') return true;
    return false;
  }

  get spent(): number {
    return Math.ceil(this.#budget.spent);
  }

  error(code: string, place: SchemaPlace, predicate: string): undefined {
    this.#entries.set(place, { severity: 'error', code, predicate });
  }

  warning(code: string, place: SchemaPlace, predicate: string): undefined {
    if (this.#entries.get(place)?.severity !== 'error')
      this.#entries.set(place, { severity: 'warning', code, predicate });
  }

  invalid(place: SchemaPlace, expected: string, advice?: string): undefined {
    const { value } = place;
    const found = typeof value === 'number' ? `${value}` : JSON.stringify(value);
    this.error(
      'schema_invalid',
      place,
      `must be ${expected}, not ${quote(found)}.${advice ? ` ${advice}` : ''}`,
    );
  }

  /** The caller goes on as if the keyword were absent, so that all such keywords are found at once. */
  unsupported(place: SchemaPlace, cause: string): undefined {
    if (this.#ignoresUnsupported) this.warning('keyword_ignored', place, `is ignored: ${cause}`);
    else this.error('keyword_unsupported', place, `cannot be enforced: ${cause}`);
  }

  /** What was surely meant as a constraint, but is none as it stands. */
  slip(code: string, place: SchemaPlace, predicate: string): undefined {
    if (this.#ignoresUnsupported) this.warning(code, place, predicate);
    else this.error(code, place, predicate);
  }

  /** Runs an inquiry that has a work limit of its own and may stop at it. What it reports on the way is dropped. */
  inquire(inquiry: () => void): void {
    const entries = this.#entries;
    this.#entries = new Map();
    this.renewWork();
    try {
      withinStack(inquiry);
    } catch (error) {
      if (!(error instanceof GrammarError)) throw error;
    } finally {
      this.#entries = entries;
    }
  }

  annotation(code: string, place: SchemaPlace, cause: string): undefined {
    this.note(code, place, `constrains nothing: ${cause}`);
  }

  note(code: string, place: SchemaPlace, predicate: string): undefined {
    if (!this.#entries.has(place)) this.#entries.set(place, { severity: 'info', code, predicate });
  }

  spend(work: number, place: SchemaPlace | undefined): void {
    if ((this.#budget.spent += work) <= LIMITS.schemaWork) return;
    const steps = LIMITS.schemaWork.toLocaleString('en');
    throw this.fail(
      'limit_schema_work',
      place ?? this.#root,
      `combines too many cases: it takes more than the work limit of ${steps} steps.`,
    );
  }

  /** Parts that are built during generation each get the whole limit. */
  renewWork(): void {
    this.#budget = { spent: 0 };
  }

  fail(code: string, place: SchemaPlace, predicate: string): GrammarError {
    this.error(code, place, predicate);
    return new GrammarError(this.diagnostics());
  }

  /** Positions take a second, slower parse, so this is called only when someone looks. */
  diagnostics(): Diagnostic[] {
    const counts = { error: 0, warning: 0, info: 0 };
    const shown = [...this.#entries].filter(([, { severity }]) => ++counts[severity] <= LIMITS.diagnostics);
    const findings = shown.map(([place, { severity, code, predicate }]): Finding => {
      const { source, pointer, path } = place;
      return {
        severity,
        code,
        message: `${subjectOf(place)} ${predicate}`,
        pointer,
        span: source.spanOf(path),
      };
    });
    return locate(findings, this.#root.source.text);
  }
}
