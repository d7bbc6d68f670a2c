import type { Expression, Menu, MenuChoices } from '../../../ir/expression.ts';
import type { WrittenKeys } from './written-keys.ts';

/** What a menu needs from the writer of its object. */
export interface MenuWriter {
  readonly members: readonly Expression[];
  withKey(written: WrittenKeys, key: number): WrittenKeys;
  menuAfter(written: WrittenKeys): Menu;
  choicesAfter(written: WrittenKeys): MenuChoices;
  mayEndAfter(written: WrittenKeys): boolean;
  leastAfter(written: WrittenKeys): Expression;
  isAlikeAfter(written: WrittenKeys, key: number): boolean;
}

/** The members that may follow some keys. Each key that is written makes one, so it works out only what it is asked. */
export class MemberMenu implements Menu {
  readonly written: WrittenKeys;
  readonly lead: Expression;
  readonly options: readonly Expression[];
  readonly isOptional: boolean;
  readonly #writer: MenuWriter;
  #standIn: Expression | undefined;
  #leastAfterOptional: Expression | undefined = undefined;

  /** An object's first menu is given its stand-in, and is never optional. */
  constructor(writer: MenuWriter, written: WrittenKeys, lead: Expression, standIn?: Expression) {
    this.written = written;
    this.lead = lead;
    this.options = writer.members;
    this.isOptional = !standIn && writer.mayEndAfter(written);
    this.#writer = writer;
    this.#standIn = standIn;
  }

  get standIn(): Expression {
    return (this.#standIn ??= this.#writer.leastAfter(this.written));
  }

  open(): MenuChoices {
    return this.#writer.choicesAfter(this.written);
  }

  after(key: number): Menu {
    return this.#writer.menuAfter(this.#writer.withKey(this.written, key));
  }

  leastAfter(key: number): Expression {
    const writer = this.#writer;
    const least = (): Expression => writer.leastAfter(writer.withKey(this.written, key));
    return writer.isAlikeAfter(this.written, key) ? (this.#leastAfterOptional ??= least()) : least();
  }
}
