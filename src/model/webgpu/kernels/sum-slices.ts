import { times, type Kernel } from './kernel.ts';

/** Lane `slice × width + index` of a workgroup holds one slice of sum `index`. */
export interface Slicing {
  width: number;
  slices: number;
}

/** 256 lanes of this many quads fit in the 16 KiB that every device has. */
const MOST_AT_ONCE = 4;
const FAN_IN = 8;

/** Makes each of these vec4f variables its sum over all slices, in the lanes where `wanted` holds. */
export function sumSlices(kernel: Kernel, slicing: Slicing, variables: string[], wanted = 'true'): string {
  const { width, slices } = slicing;
  if (slices === 1) return '';
  const lanes = width * slices;
  const atOnce = Math.min(MOST_AT_ONCE, variables.length);
  kernel.declare(`var<workgroup> partials: array<vec4f, ${atOnce * lanes}>;`);
  const shuffles = kernel.options.hasSubgroups && slices > FAN_IN && Number.isInteger(Math.log2(lanes));
  if (shuffles) kernel.enable('subgroups');

  const round = (index: number): string => {
    const names = variables.slice(index * atOnce, (index + 1) * atOnce);
    const each = (line: (name: string, start: number) => string): string =>
      names.map((name, at) => line(name, at * lanes)).join('\n');
    const share = `${each((name, start) => `partials[${start} + lane] = ${name};`)} workgroupBarrier();`;
    const gather = (condition: string, first: string, stride: string, end: number): string => `
      if (${condition}) {
        ${each((name) => `${name} = vec4f();`)}
        for (var other = ${first}; other < ${end}; other += ${stride}) {
          ${each((name, start) => `${name} += partials[${start} + other];`)}
        }
      }`;
    const last = (stride: string, end: number): string =>
      gather(wanted, `lane % ${width}`, stride, end);

    if (shuffles) {
      return `
        for (var apart = ${width}u; apart < min(subgroupSize, ${lanes}); apart *= 2) {
          ${each((name) => `${name} += subgroupShuffleXor(${name}, apart);`)}
        }
        ${share} ${last(`max(subgroupSize, ${width})`, lanes)}`;
    }
    if (slices <= FAN_IN) return `${share} ${last(`${width}`, lanes)}`;
    const kept = FAN_IN * width;
    return `${share} ${gather(`lane < ${kept}`, 'lane', `${kept}`, lanes)}
      if (lane < ${kept}) { ${each((name, start) => `partials[${start} + lane] = ${name};`)} }
      workgroupBarrier();
      ${last(`${width}`, kept)}`;
  };
  return times(Math.ceil(variables.length / atOnce), round, '\nworkgroupBarrier();\n');
}
