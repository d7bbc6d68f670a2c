import type { Activation, Operation, Program, Project } from '../../program.ts';
import type { Runner } from '../../runner.ts';
import { readFloats, type Tensor } from '../../weights/tensor.ts';
import { CURVES, dot, joined, normalised, runsOf } from './arithmetic.ts';
import { attend } from './attend.ts';
import { convolve, deltaRule } from './recurrent.ts';
import type { TokenStep } from './token-step.ts';

/** The judge of every device: one token at a time, sums in float64, and nothing done for speed. */
export async function openReferenceRunner(program: Program): Promise<Runner> {
  const recurrent = program.body.filter(({ kind }) => kind === 'convolve' || kind === 'deltaRule');
  const dequantised = new Map<Tensor, Float32Array[]>();
  const states = new Map<object, unknown>();
  const slots: unknown[][] = [];

  async function runToken(token: number, position: number, operations: Operation[]) {
    const activations = new Map<Activation, Float32Array>();
    const step: TokenStep = {
      token,
      position,
      read: (activation) => activations.get(activation) as Float32Array,
      async rows(tensor) {
        const rows = dequantised.get(tensor) ?? runsOf(await readFloats(tensor), tensor.columns);
        dequantised.set(tensor, rows);
        return rows;
      },
      state: <State>(owner: object, start: () => State) =>
        (states.get(owner) ?? states.set(owner, start()).get(owner)) as State,
    };
    for (const operation of operations) {
      if (operation.kind !== 'project') activations.set(operation.output, await compute(operation, step));
      else for (const [output, row] of await project(operation, step)) activations.set(output, row);
    }
    return step.read(program.logits);
  }

  const snapshots: Runner['snapshots'] = {
    save(slot) {
      slots[slot] = recurrent.map((operation) => structuredClone(states.get(operation)));
    },
    restore(slot) {
      recurrent.forEach((operation, index) => states.set(operation, structuredClone(slots[slot][index])));
    },
  };

  return {
    batchSize: 32,
    snapshots: recurrent.length > 0 ? snapshots : undefined,
    async run({ tokens, position, logitRows }) {
      if (position === 0) states.clear();
      const rows: Float32Array[] = [];
      for (const [index, token] of tokens.entries()) {
        if (index < tokens.length - logitRows) await runToken(token, position + index, program.body);
        else rows.push(await runToken(token, position + index, [...program.body, ...program.head]));
      }
      return joined(rows);
    },
    dispose: async () => states.clear(),
  };
}

function project({ input, projections }: Project, step: TokenStep) {
  return Promise.all(
    projections.map(async ({ matrix, bias, output }) => {
      const biases = bias && (await step.rows(bias))[0];
      const products = (await step.rows(matrix)).map((row) => dot(row, step.read(input)));
      return [output, Float32Array.from(products, (product, row) => product + (biases?.[row] ?? 0))] as const;
    }),
  );
}

async function compute(operation: Exclude<Operation, Project>, step: TokenStep): Promise<Float32Array> {
  switch (operation.kind) {
    case 'embed':
      return (await step.rows(operation.table))[step.token].map((value) => value * operation.scale);
    case 'normalise': {
      const [gain] = await step.rows(operation.gain);
      const runs = runsOf(step.read(operation.input), gain.length);
      return joined(runs.map((run) => normalised(run, gain, operation.epsilon)));
    }
    case 'gate': {
      const input = step.read(operation.input).subarray(operation.firstColumn);
      return step.read(operation.gate).map((gate, index) => CURVES[operation.curve](gate) * input[index]);
    }
    case 'add': {
      const branch = step.read(operation.branch);
      return step
        .read(operation.residual)
        .map((value, index) => value + operation.branchScale * branch[index]);
    }
    case 'scale': {
      const { factor, cap } = operation;
      const times = typeof factor === 'number' ? factor : (await step.rows(factor))[0][0];
      const scaled = step.read(operation.input).map((value) => value * times);
      return cap ? scaled.map((value) => cap * Math.tanh(value / cap)) : scaled;
    }
    case 'attend':
      return attend(operation, step);
    case 'convolve':
      return convolve(operation, step);
    case 'deltaRule':
      return deltaRule(operation, step);
  }
}
