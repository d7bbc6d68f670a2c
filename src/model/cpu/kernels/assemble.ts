import compile from 'watr/compile';
import { FunctionWriter, type Variable } from '../wasm/function-writer.ts';
import { access, i16x8, i32, loadInteger, words, type Code } from '../wasm/instructions.ts';
import { STEP, type CpuKernel } from './kernel.ts';

export interface Variant {
  relaxed: boolean;
  /** Whether threads share the memory. */
  shared: boolean;
}

/** What a module exports. Each thread calls it for the same records. */
export type RunSteps = (firstRecord: number, endRecord: number) => void;

const MAX_PAGES = 2 ** 16;
/** Waking a thread costs more than most waits last. But on a busy machine, spinning holds up the one awaited. */
const SPINS_BEFORE_SLEEP = 200_000;

/** A module in which a record's `kernel` is an index into `kernels`. */
export function assemble(kernels: CpuKernel[], { relaxed, shared }: Variant): Uint8Array<ArrayBuffer> {
  const functions = [...kernels, { name: 'runSteps', write: writeRunSteps }].map(({ name, write }) => {
    const code = new FunctionWriter(2, relaxed);
    write(code);
    return code.finish(name);
  });
  return compile([
    'module',
    ['import', '"host"', '"memory"', ['memory', 0, MAX_PAGES, ...(shared ? ['shared'] : [])]],
    ['table', 'funcref', ['elem', ...kernels.map(({ name }) => `$${name}`)]],
    ...functions,
  ]);
}

/** A module with one relaxed instruction is refused whole where they are missing, as in Safari. */
export function hasRelaxedSimd(): boolean {
  const body = ['drop', i16x8.relaxed_dot_i8x16_i7x16_s(words(0), words(0))];
  return WebAssembly.validate(compile(['module', ['func', body]]));
}

/** No thread waits for another that holds no task, so one that is slow or starts late costs little. */
function writeRunSteps(code: FunctionWriter): void {
  const [firstRecord, endRecord] = code.parameters;
  code.for(firstRecord, endRecord, STEP.bytes, (record) => {
    const tasks = code.integer(loadInteger(record, STEP.tasks));
    const task = code.integer(count(record, STEP.claimed));
    code.while(i32.lt_u(task, tasks), () => {
      code.do(['call_indirect', ['param', 'i32', 'i32'], record, task, loadInteger(record, STEP.kernel)]);
      code.when(i32.eq(i32.add(count(record, STEP.done), 1), tasks), () => {
        code.when(read(record, STEP.sleepers), () => {
          code.do(['drop', access('memory.atomic.notify', record, STEP.done, -1)]);
        });
      });
      code.set(task, count(record, STEP.claimed));
    });
    writeWait(code, record, tasks);
  });
}

function writeWait(code: FunctionWriter, record: Variable, tasks: Variable): void {
  const spins = code.integer(0);
  const done = code.integer(read(record, STEP.done));
  code.while(i32.lt_u(done, tasks), () => {
    code.advance(spins, 1);
    code.when(i32.gt_u(spins, SPINS_BEFORE_SLEEP), () => {
      code.do(['drop', count(record, STEP.sleepers)]);
      code.do(['drop', access('memory.atomic.wait32', record, STEP.done, done, ['i64.const', -1])]);
    });
    code.set(done, read(record, STEP.done));
  });
}

/** Adds one to a counter, and gives what it was. */
const count = (record: Code, counter: number): Code => access('i32.atomic.rmw.add', record, counter, 1);
const read = (record: Code, counter: number): Code => access('i32.atomic.load', record, counter);
