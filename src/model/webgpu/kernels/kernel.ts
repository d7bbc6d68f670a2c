import type { Activation } from '../../program.ts';
import type { Tensor } from '../../weights/tensor.ts';
import type { MatrixPart } from '../weights/matrix-parts.ts';
import { CHUNK_COLUMNS } from '../weights/row-layout.ts';

export const BATCH_SIZE = 128;

/** The keys, or the values, of one cache. */
export interface CacheMemory {
  kind: 'cache';
  bytesPerPosition: number;
}

/** What a recurrent operation keeps. */
export interface StateMemory {
  kind: 'state';
  bytes: number;
}

export type Memory = MatrixPart | CacheMemory | StateMemory;

/** The tokens that a dispatch works on. */
export interface TokenRange {
  count: number;
  position: number;
}

/** How many workgroups a span takes, or nothing if another step serves it. */
export type Grid = (span: TokenRange) => [x: number, y?: number, z?: number] | undefined;

/** One dispatch. */
export interface GpuStep {
  code: string;
  /** Where each of these lies is given in a uniform, so that all layers share their compiled code. */
  places: (Activation | Tensor)[];
  memories: Memory[];
  grid: Grid;
}

export interface KernelOptions {
  hasSubgroups: boolean;
  hasFloat16: boolean;
  /** In the head, whose first token is `span.firstRow` of this activation of the body. */
  hidden?: Activation;
}

/** A quad is a vec4f. Rows are padded with zeros to whole chunks, which products then read without a test. */
export const rowQuads = (width: number): number => (Math.ceil(width / CHUNK_COLUMNS) * CHUNK_COLUMNS) / 4;

export const float = (value: number): string => `${Math.fround(value).toExponential()}f`;

export const times = (count: number, line: (index: number) => string, separator = '\n'): string =>
  Array.from({ length: count }, (_, index) => line(index)).join(separator);

/** A loop of fixed length, which a GPU's compiler unrolls. Writing it out takes a software adapter seconds. */
export const repeat = (name: string, count: number, code: string): string =>
  `for (var ${name} = 0u; ${name} < ${count}; ${name}++) { ${code} }`;

/** The span, the places, the arena and the constants, and then each memory. */
export const bindingTypes = ({ memories }: GpuStep): GPUBufferBindingType[] => [
  'uniform',
  'uniform',
  'storage',
  'read-only-storage',
  ...memories.map(({ kind }) => (kind === 'matrix' ? 'read-only-storage' : 'storage')),
];

/** Writes one shader, and notes what it must be given. Its methods take and give WGSL. */
export class ShaderWriter {
  readonly options: KernelOptions;
  readonly #places: GpuStep['places'] = [];
  readonly #memories: Memory[] = [];
  readonly #declarations = new Set<string>();
  readonly #extensions = new Set<string>();

  constructor(options: KernelOptions) {
    this.options = options;
  }

  declare(code: string): void {
    this.#declarations.add(code);
  }

  enable(extension: 'f16' | 'subgroups'): void {
    this.#extensions.add(extension);
  }

  /** Gives the name of its array. */
  bind(memory: Memory, element: string): string {
    const name = `memory${indexIn(this.#memories, memory)}`;
    const binding = 4 + this.#memories.indexOf(memory);
    const access = memory.kind === 'matrix' ? 'read' : 'read_write';
    this.declare(`@group(0) @binding(${binding}) var<storage, ${access}> ${name}: array<${element}>;`);
    return name;
  }

  quad(activation: Activation, token: string, quad: string): string {
    const row = activation === this.options.hidden ? `span.firstRow + ${token}` : token;
    return `arena[${this.#place(activation)} + (${row}) * ${rowQuads(activation.width)} + ${quad}]`;
  }

  float(activation: Activation, token: string, column: string): string {
    return `${this.quad(activation, token, `(${column}) / 4`)}[(${column}) % 4]`;
  }

  /** Keeps the row's padding zero. */
  write(activation: Activation, token: string, quad: string, value: string): string {
    const { width } = activation;
    const isInside = `4 * (${quad}) + vec4u(0, 1, 2, 3) < vec4u(${width})`;
    return `${this.quad(activation, token, quad)} = ${width % 4 ? `select(vec4f(), ${value}, ${isInside})` : value};`;
  }

  /** Of a small tensor, which is held as floats. */
  constantQuad(tensor: Tensor, quad: string, row = 0): string {
    return `constants[${this.#place(tensor)} + ${row * rowQuads(tensor.columns)} + ${quad}]`;
  }

  constantFloat(tensor: Tensor, column: string): string {
    return `${this.constantQuad(tensor, `(${column}) / 4`)}[(${column}) % 4]`;
  }

  /** `body` sees its `lane` in the workgroup, the `group`, and how many `groups` there are. */
  finish(threads: number, body: string, grid: Grid): GpuStep {
    const subgroupSize = this.#extensions.has('subgroups') ? '@builtin(subgroup_size) subgroupSize: u32' : '';
    const code = `${[...this.#extensions].map((name) => `enable ${name};`).join('\n')}
      struct Span { count: u32, position: u32, firstRow: u32, @align(16) tokens: array<vec4u, ${BATCH_SIZE / 4}> }
      @group(0) @binding(0) var<uniform> span: Span;
      @group(0) @binding(1) var<uniform> places: array<vec4u, ${Math.ceil(this.#places.length / 4)}>;
      @group(0) @binding(2) var<storage, read_write> arena: array<vec4f>;
      @group(0) @binding(3) var<storage> constants: array<vec4f>;
      ${[...this.#declarations].join('\n')}
      @compute @workgroup_size(${threads})
      fn main(@builtin(local_invocation_index) lane: u32, @builtin(workgroup_id) group: vec3u,
              @builtin(num_workgroups) groups: vec3u, ${subgroupSize}) {
        ${body}
      }`;
    return { code, places: this.#places, memories: this.#memories, grid };
  }

  #place(item: Activation | Tensor): string {
    const index = indexIn(this.#places, item);
    return `places[${index >> 2}][${index & 3}]`;
  }
}

function indexIn<Item>(items: Item[], item: Item): number {
  return items.includes(item) ? items.indexOf(item) : items.push(item) - 1;
}
