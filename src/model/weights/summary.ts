import { rowBytes } from './tensor-types.ts';
import type { Weights } from './weights.ts';

/** What a model's files hold. */
export interface WeightsSummary {
  /** As GGUF names it, such as `llama`. */
  architecture: string;
  count: number;
  bytes: number;
  /** Such as `Q4_K_M`. */
  quantisation: string;
}

/** The values of `general.file_type` that stand for a mix of tensor types. */
const MIXES: Record<number, string> = {
  10: 'Q2_K',
  11: 'Q3_K_S',
  12: 'Q3_K_M',
  13: 'Q3_K_L',
  14: 'Q4_K_S',
  15: 'Q4_K_M',
  16: 'Q5_K_S',
  17: 'Q5_K_M',
  18: 'Q6_K',
};

export function summaryOf({ setting, tensors }: Weights): WeightsSummary {
  const countByType = new Map<string, number>();
  let [count, bytes] = [0, 0];
  for (const { type, rows, columns } of new Set(tensors.values())) {
    countByType.set(type, (countByType.get(type) ?? 0) + rows * columns);
    count += rows * columns;
    bytes += rows * rowBytes(type, columns);
  }
  const [[commonestType]] = [...countByType].sort(([, a], [, b]) => b - a);
  const quantisation = MIXES[Number(setting('general.file_type'))] ?? commonestType;
  return { architecture: String(setting('general.architecture')), count, bytes, quantisation };
}
