import type { Normalise } from '../../program.ts';
import { float, repeat, type ShaderWriter } from './kernel.ts';

/** Lane `slice × width + index` of a workgroup holds one slice of sum `index`. */
export interface Slicing {
  width: number;
  slices: number;
}

/** 256 lanes of this many quads leave room in the 16 KiB that every device has. */
const MOST_AT_ONCE = 3;
const FAN_IN = 8;

/** Makes each of the `count` quads of the array `name` its sum over all slices, in the lanes where `wanted` holds. */
export function sumSlices(
  kernel: ShaderWriter,
  slicing: Slicing,
  name: string,
  count: number,
  wanted = 'true',
): string {
  const { width, slices } = slicing;
  if (slices === 1) return '';
  const lanes = width * slices;
  const atOnce = count <= MOST_AT_ONCE ? count : 2;
  const parts = `${name}Parts`;
  kernel.declare(`var<workgroup> ${parts}: array<array<vec4f, ${lanes}>, ${atOnce}>;`);

  const own = `${name}[round * ${atOnce} + at]`;
  const each = (code: string): string => repeat('at', atOnce, code);
  const share = (condition: string): string =>
    `if (${condition}) { ${each(`${parts}[at][lane] = ${own};`)} } workgroupBarrier();`;
  const gather = (condition: string, first: string, stride: string | number, end: number): string => `
    if (${condition}) {
      ${each(`
        var sum = vec4f();
        for (var other = ${first}; other < ${end}; other += ${stride}) { sum += ${parts}[at][other]; }
        ${own} = sum;`)}
    }`;

  function round(): string {
    const index = `lane % ${width}`;
    if (slices <= FAN_IN) return `${share('true')} ${gather(wanted, index, width, lanes)}`;
    if (kernel.options.hasSubgroups) {
      kernel.enable('subgroups');
      return `
        for (var apart = ${width}u; apart < min(subgroupSize, ${lanes}); apart *= 2) {
          ${each(`${own} += subgroupShuffleXor(${own}, apart);`)}
        }
        ${share('true')} ${gather(wanted, index, `max(subgroupSize, ${width})`, lanes)}`;
    }
    const kept = FAN_IN * width;
    return `${share('true')} ${gather(`lane < ${kept}`, 'lane', kept, lanes)}
      ${share(`lane < ${kept}`)} ${gather(wanted, index, width, kept)}`;
  }
  return repeat('round', count / atOnce, `${round()} ${count > atOnce ? 'workgroupBarrier();' : ''}`);
}

/** What a norm multiplies by, apart from its gain. `squares` is a quad of sums. */
export const shrinkOf = ({ gain, epsilon }: Pick<Normalise, 'gain' | 'epsilon'>, squares: string): string =>
  `inverseSqrt(dot(${squares}, vec4f(1)) / ${gain.columns} + ${float(epsilon)})`;
