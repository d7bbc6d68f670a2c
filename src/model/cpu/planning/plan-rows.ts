import type { Activation, Convolve, DeltaRule, Embed, Normalise, Scale } from '../../program.ts';
import { readFloats, type Tensor } from '../../weights/tensor.ts';
import { convolveKernel, deltaRuleKernel } from '../kernels/recurrent.ts';
import { normaliseKernel, scaleKernel } from '../kernels/row-kernels.ts';
import { roundUp } from './bank.ts';
import type { CpuPlan } from './plan.ts';

const floatsOf = (plan: CpuPlan, tensor: Tensor): number =>
  plan.vector(tensor.rows * tensor.columns, () => readFloats(tensor));

export function planEmbed(plan: CpuPlan, { table, scale, output }: Embed): void {
  plan.sources.push({
    output,
    async open(tables) {
      const readRow = await tables(table);
      return (token) => readRow(token).map((value) => value * scale);
    },
  });
}

export function planNormalise(
  plan: CpuPlan,
  { input, gain, epsilon, output }: Omit<Normalise, 'kind'>,
): Activation {
  const { width } = output;
  plan.emit(
    normaliseKernel({ input, output, width, gain: floatsOf(plan, gain), size: gain.columns, epsilon }),
  );
  return output;
}

export function planScale(plan: CpuPlan, { input, factor, cap = 0, output }: Scale): void {
  const address =
    typeof factor === 'number' ? plan.vector(1, async () => Float32Array.of(factor)) : floatsOf(plan, factor);
  plan.emit(scaleKernel(cap !== 0)({ input, output, width: output.width, factor: address, cap }));
}

export function planConvolve(plan: CpuPlan, { input, kernel, curve, output }: Convolve): void {
  const { rows: width, columns: taps } = kernel;
  const length = roundUp(width, 4) * taps;
  const weights = plan.vector(length, async () => {
    const byColumn = await readFloats(kernel);
    return new Float32Array(length).map((_, index) => {
      const [quad, tap] = [Math.floor(index / (4 * taps)), Math.floor(index / 4) % taps];
      return byColumn[(4 * quad + (index % 4)) * taps + tap] ?? 0;
    });
  });
  const given = { input, output, width, weights, state: plan.state(4 * length) };
  plan.emit(convolveKernel(taps, curve)(given, () => plan.options.threads));
}

export function planDeltaRule(plan: CpuPlan, operation: DeltaRule): void {
  const { valueHeads, headSize, decay } = operation;
  const given = {
    ...operation,
    state: plan.state(4 * valueHeads * headSize ** 2),
    decay: decay.input,
    decayBias: floatsOf(plan, decay.bias),
    decayRate: floatsOf(plan, decay.rate),
    outputScale: headSize ** -0.5,
  };
  plan.emit(deltaRuleKernel(given, () => valueHeads));
}
