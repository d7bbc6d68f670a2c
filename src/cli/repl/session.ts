import type { Engine, Message } from '../../engine/index.ts';
import type { ConstraintFields } from '../../request/request.ts';
import type { ReadOptions } from '../command/options.ts';
import type { Terminal } from '../command/terminal.ts';
import type { Settings } from '../run/parameters.ts';

/** One conversation, and what the slash commands have set. */
export interface Session {
  readonly engine: Engine;
  readonly terminal: Terminal;
  /** The flags, for a schema that is set later. */
  readonly options: ReadOptions;
  settings: Settings;
  constraint: ConstraintFields;
  system: string | undefined;
  verbose: boolean | undefined;
  history: Message[];
}
