import { access, codeOf, f32x4, i32, storeLane, type Code, type Operand } from './instructions.ts';

/** Reads as the variable's value. */
export type Variable = readonly ['local.get', number];

/** Writes one WebAssembly function, statement by statement. A loop in TypeScript around its calls is unrolled. */
export class FunctionWriter {
  /** Whether relaxed SIMD may be used. */
  readonly relaxed: boolean;
  /** All of them are 32-bit integers. */
  readonly parameters: Variable[];
  readonly #localTypes: string[] = [];
  #statements: Code[] = [];

  constructor(parameterCount: number, relaxed: boolean) {
    this.relaxed = relaxed;
    this.parameters = Array.from({ length: parameterCount }, (_, index) => ['local.get', index]);
  }

  integer(value: Operand): Variable {
    return this.#declare('i32', value);
  }

  vector(value: Code): Variable {
    return this.#declare('v128', value);
  }

  set(variable: Variable, value: Operand): void {
    this.do(['local.set', variable[1], codeOf(value)]);
  }

  advance(variable: Variable, step: Operand): void {
    this.set(variable, i32.add(variable, step));
  }

  store(address: Operand, offset: number, vector: Code): void {
    this.do(access('v128.store', address, offset, vector));
  }

  /** Stores the first lane. */
  storeFloat(address: Operand, offset: number, vector: Code): void {
    this.do(storeLane(32, address, offset, 0, vector));
  }

  do(statement: Code): void {
    this.#statements.push(statement);
  }

  when(condition: Code, write: () => void): void {
    this.do(['if', condition, ['then', ...this.#nested(write)]]);
  }

  while(condition: Code, write: () => void): void {
    this.when(condition, () => this.repeat(condition, write));
  }

  /** Runs at least once. */
  repeat(condition: Code, write: () => void): void {
    this.do(['loop', ...this.#nested(write), ['br_if', 0, condition]]);
  }

  for(start: Operand, end: Operand, step: Operand, write: (counter: Variable) => void): void {
    const counter = this.integer(start);
    this.while(i32.lt_u(counter, this.integer(end)), () => {
      write(counter);
      this.advance(counter, step);
    });
  }

  /** `a × b + c`, on floats. */
  multiplyAdd(a: Code, b: Code, c: Code): Code {
    return this.relaxed ? f32x4.relaxed_madd(a, b, c) : f32x4.add(f32x4.mul(a, b), c);
  }

  /** The function, exported under `name`. */
  finish(name: string): Code {
    return [
      'func',
      `$${name}`,
      ['export', `"${name}"`],
      ['param', ...this.parameters.map(() => 'i32')],
      ['local', ...this.#localTypes],
      ...this.#statements,
    ];
  }

  #declare(type: string, value: Operand): Variable {
    const variable: Variable = ['local.get', this.parameters.length + this.#localTypes.length];
    this.#localTypes.push(type);
    this.set(variable, value);
    return variable;
  }

  #nested(write: () => void): Code[] {
    const outer = this.#statements;
    const inner: Code[] = (this.#statements = []);
    write();
    this.#statements = outer;
    return inner;
  }
}
