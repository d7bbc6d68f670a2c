import type { Activation, Attend, Heads, Rope } from '../../program.ts';
import { ShaderWriter, repeat, type CacheMemory, type KernelOptions, type GpuStep } from './kernel.ts';
import { shrinkOf } from './sum-slices.ts';

/** An operation of attention, with what the plan has set aside for it. */
export interface Attention extends Attend {
  /** By position, then by head, as float16s. */
  memories: Record<'keys' | 'values', CacheMemory>;
  /** Each pair's cosine and sine, which the host works out: a GPU's are poor beyond a half turn. */
  turnsOf(rope: Rope): Activation;
}

/** Eight floats of a head, an octet, are one element of a cache and one mat2x4f. */
export function cacheAccess(
  kernel: ShaderWriter,
  { cache, memories }: Attention,
  side: 'keys' | 'values',
): CacheAccess {
  const { hasFloat16 } = kernel.options;
  if (hasFloat16) kernel.enable('f16');
  kernel.declare(hasFloat16 ? NATIVE_OCTETS : PACKED_OCTETS);
  const name = kernel.bind(memories[side], 'Octet');
  return (position, head, octet) =>
    `${name}[((${position}) * ${cache.heads} + ${head}) * ${cache.headSize / 8} + ${octet}]`;
}

type CacheAccess = (position: string, head: string, octet: string) => string;

const NATIVE_OCTETS = `
  alias Octet = mat2x4h;
  fn narrow(low: vec4f, high: vec4f) -> Octet { return Octet(vec4h(low), vec4h(high)); }
  fn widen(octet: Octet) -> mat2x4f { return mat2x4f(octet); }`;

const PACKED_OCTETS = `
  alias Octet = vec4u;
  fn narrow(low: vec4f, high: vec4f) -> Octet {
    return Octet(pack2x16float(low.xy), pack2x16float(low.zw), pack2x16float(high.xy), pack2x16float(high.zw));
  }
  fn widen(octet: Octet) -> mat2x4f {
    return mat2x4f(vec4f(unpack2x16float(octet.x), unpack2x16float(octet.y)),
                   vec4f(unpack2x16float(octet.z), unpack2x16float(octet.w)));
  }`;

/** Declares `NAME(token, head, octet)`, which gives that octet normalised and rotated. */
export function declareHeads(kernel: ShaderWriter, attention: Attention, name: string, heads: Heads): void {
  const { input, norm, rope } = heads;
  const { headSize } = attention.cache;
  const quadAt = (quad: string): string => kernel.quad(input, 'token', `head * ${headSize / 4} + ${quad}`);
  const gained = (column: string): string =>
    `${kernel.float(input, 'token', `head * ${headSize} + ${column}`)} ${norm ? `* ${kernel.constantFloat(norm.gain, column)}` : ''}`;

  function rotated(rope: Rope): string {
    const pairs = rope.frequencies.columns;
    const [pair, isFirst, apart] =
      rope.pairing === 'halves'
        ? [`column % ${pairs}`, `column < ${pairs}`, pairs]
        : ['column / 2', 'column % 2 == 0', 1];
    const turn = (part: number): string =>
      kernel.float(attention.turnsOf(rope), 'token', `2 * pair + ${part}`);
    return `
      let pair = min(${pair}, ${pairs - 1});
      let partner = min(select(column - ${apart}, column + ${apart}, ${isFirst}), ${headSize - 1});
      let turned = own * ${turn(0)} + select(1f, -1f, ${isFirst}) * ${gained('partner')} * ${turn(1)};
      return select(own, turned, column < ${2 * pairs});`;
  }

  // Each lane sums the whole head's squares, which costs less than a barrier.
  const shrink = (norm: NonNullable<Heads['norm']>): string => `
    var squares = vec4f();
    for (var quad = 0u; quad < ${headSize / 4}; quad++) { let x = ${quadAt('quad')}; squares += x * x; }
    floats *= ${shrinkOf(norm, 'squares')};`;
  kernel.declare(`
    fn ${name}Float(token: u32, head: u32, column: u32) -> f32 {
      let own = ${gained('column')};
      ${rope ? rotated(rope) : 'return own;'}
    }
    fn ${name}(token: u32, head: u32, octet: u32) -> mat2x4f {
      var floats = mat2x4f();
      ${repeat('at', 8, `floats[at / 4][at % 4] = ${name}Float(token, head, 8 * octet + at);`)}
      ${norm ? shrink(norm) : ''}
      return floats;
    }`);
}

/** Writes one octet of a token's key or value to the cache. */
export function storeOctet(
  kernel: ShaderWriter,
  attention: Attention,
  side: 'keys' | 'values',
  octet: string,
): string {
  if (!attention.store) return '';
  declareHeads(kernel, attention, side, attention.store[side]);
  const limited = (half: number): string => `clamp(floats[${half}], vec4f(-65504), vec4f(65504))`;
  return `{
    let floats = ${side}(token, cacheHead, ${octet});
    ${cacheAccess(kernel, attention, side)('span.position + token', 'cacheHead', octet)} = narrow(${limited(0)}, ${limited(1)});
  }`;
}

/** For several tokens, which see each other's keys. One token is stored by the step that attends. */
export function storeStep(options: KernelOptions, attention: Attention): GpuStep {
  const kernel = new ShaderWriter(options);
  const { heads, headSize } = attention.cache;
  const body = `
    let cacheHead = group.x;
    let token = group.y;
    ${storeOctet(kernel, attention, 'keys', 'lane')}
    ${storeOctet(kernel, attention, 'values', 'lane')}`;
  return kernel.finish(headSize / 8, body, ({ count }) => (count > 1 ? [heads, count] : undefined));
}
