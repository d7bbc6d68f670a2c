import { GrammarError, locate, quote, type Diagnostic, type Finding } from '../../ir/diagnostic.ts';
import { LIMITS } from '../../ir/limits.ts';
import type { Place } from './document/place.ts';

interface Entry {
  severity: Finding['severity'];
  code: string;
  place: Place;
  describe(subject: string): string;
}

function subjectOf(place: Place): string {
  const address = `${place.source.uri}#${place.pointer}`;
  return place.parent
    ? `${quote(`${place.key}`)} at ${address}`
    : place.source.uri
      ? `The schema at ${address}`
      : 'The schema';
}

/** What compiling one schema finds, and how much work it has taken. */
export class Report {
  readonly #root: Place;
  readonly #ignoresUnsupported: boolean;
  readonly #entries = new Map<Place, Entry>();
  #work = 0;

  constructor(root: Place, ignoresUnsupported: boolean) {
    this.#root = root;
    this.#ignoresUnsupported = ignoresUnsupported;
  }

  get hasErrors(): boolean {
    for (const { severity } of this.#entries.values()) if (severity === 'error') return true;
    return false;
  }

  error(code: string, place: Place, predicate: string): undefined {
    this.#entries.set(place, {
      severity: 'error',
      code,
      place,
      describe: (subject) => `${subject} ${predicate}`,
    });
  }

  invalid(place: Place, expected: string): undefined {
    this.error('schema_invalid', place, `must be ${expected}, not ${quote(JSON.stringify(place.value))}.`);
  }

  /** The caller goes on as if the keyword were absent, so that all such keywords are found at once. */
  unsupported(place: Place, cause: string): undefined {
    if (!this.#ignoresUnsupported)
      return this.error('keyword_unsupported', place, `cannot be enforced: ${cause}`);
    const describe = (subject: string): string => `${subject} is ignored: ${cause}`;
    this.#entries.set(place, { severity: 'warning', code: 'keyword_ignored', place, describe });
  }

  annotation(code: string, place: Place, cause: string): undefined {
    const describe = (subject: string): string => `${subject} constrains nothing: ${cause}`;
    this.#entries.set(place, { severity: 'info', code, place, describe });
  }

  spend(work: number, place: Place | undefined): void {
    this.#work += work;
    if (this.#work <= LIMITS.schemaWork) return;
    const steps = LIMITS.schemaWork.toLocaleString('en');
    throw this.fail(
      'limit_schema_work',
      place ?? this.#root,
      `combines too many cases: it takes more than the work limit of ${steps} steps.`,
    );
  }

  /** Parts that are built during generation each get the whole limit. */
  renewWork(): void {
    this.#work = 0;
  }

  fail(code: string, place: Place, predicate: string): GrammarError {
    this.error(code, place, predicate);
    return new GrammarError(this.diagnostics());
  }

  /** Positions take a second, slower parse, so this is called only when someone looks. */
  diagnostics(): Diagnostic[] {
    const findings = Array.from(this.#entries.values(), ({ severity, code, place, describe }): Finding => {
      const { source, pointer, path } = place;
      return { severity, code, message: describe(subjectOf(place)), pointer, span: source.spanOf(path) };
    });
    return locate(findings, this.#root.source.text);
  }
}
