import type { Activation } from '../../program.ts';
import type { FunctionWriter, Variable } from '../wasm/function-writer.ts';
import { at, i32, lesser, loadInteger, loadSplat, type Code, type Operand } from '../wasm/instructions.ts';

/**
 * A step's record in memory, by byte. Threads count the tasks that they have `claimed` and have `done`. The rest
 * lies in other cache lines, which nobody writes during a pass.
 */
export const STEP = {
  claimed: 0,
  done: 4,
  sleepers: 8,
  tasks: 64,
  kernel: 68,
  position: 72,
  firstRow: 76,
  tokenCount: 80,
  arguments: 84,
  bytes: 192,
};

/** The start of every memory, by byte. */
export const HEADER = { cacheStart: 0, pageBytes: 4, damage: 8, bytes: 64 };

/** A WebAssembly function that does one task of a step. Kernels of one name are the same. */
export interface CpuKernel {
  name: string;
  /** The function's parameters are the step's record and the task's number. */
  write(code: FunctionWriter): void;
}

/** Work that threads share task by task. A step starts when every task of the one before is done. */
export interface CpuStep {
  kernel: CpuKernel;
  tasksFor(tokenCount: number): number;
  /** The record's arguments are an address and a stride for each of these, then the integers, then the floats. */
  activations: Activation[];
  integers: number[];
  floats: number[];
}

/** An activation as a kernel sees it. Each row has room for 16 floats past its width, which may hold anything. */
export interface Rows {
  start: Variable;
  stride: Variable;
}

export const rowOf = ({ start, stride }: Rows, token: Operand): Code => at(start, token, stride);

export interface Task {
  task: Variable;
  tasks: Variable;
  tokenCount: Variable;
  /** Of the first of those tokens. */
  position: Variable;
}

/** The task's part of `count` things, which starts at a multiple of `unit`. */
export function shareOf(
  code: FunctionWriter,
  { task, tasks }: Task,
  count: Operand,
  unit: number,
): Variable[] {
  const units = code.integer(i32.div_u(i32.add(count, unit - 1), unit));
  return [task, i32.add(task, 1)].map((index) =>
    code.integer(lesser(i32.mul(i32.div_u(i32.mul(units, index), tasks), unit), count)),
  );
}

interface Definition<Row extends string, Integer extends string, Float extends string> {
  name: string;
  activations?: Row[];
  /** Addresses and counts. */
  integers?: Integer[];
  /** The kernel gets each in all four lanes of a vector. */
  floats?: Float[];
  write(
    code: FunctionWriter,
    given: Task & Record<NoInfer<Row>, Rows> & Record<NoInfer<Integer | Float>, Variable>,
  ): void;
}

/** A task is a token, unless `tasksFor` is given. */
export type StepMaker<Row extends string, Scalar extends string> = (
  given: Record<Row, Activation> & Record<Scalar, number>,
  tasksFor?: CpuStep['tasksFor'],
) => CpuStep;

export function defineKernel<
  Row extends string = never,
  Integer extends string = never,
  Float extends string = never,
>(definition: Definition<Row, Integer, Float>): StepMaker<Row, Integer | Float> {
  const { name, activations = [], integers = [], floats = [] } = definition;

  function write(code: FunctionWriter): void {
    const [record, task] = code.parameters;
    const field = (offset: number): Variable => code.integer(loadInteger(record, offset));
    let offset = STEP.arguments - 4;
    const rows = (): Rows => {
      const [address, stride] = [field((offset += 4)), field((offset += 4))];
      return { start: code.integer(at(address, field(STEP.firstRow), stride)), stride };
    };
    definition.write(code, {
      task,
      tasks: field(STEP.tasks),
      tokenCount: field(STEP.tokenCount),
      position: field(STEP.position),
      ...Object.fromEntries([
        ...activations.map((argument) => [argument, rows()]),
        ...integers.map((argument) => [argument, field((offset += 4))]),
        ...floats.map((argument) => [argument, code.vector(loadSplat(record, (offset += 4)))]),
      ]),
    });
  }

  return (given, tasksFor = (tokenCount) => tokenCount) => ({
    kernel: { name, write },
    tasksFor,
    activations: activations.map((argument) => given[argument]),
    integers: integers.map((argument) => given[argument]),
    floats: floats.map((argument) => given[argument]),
  });
}
