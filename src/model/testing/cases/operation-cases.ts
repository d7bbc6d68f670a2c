import { attentionCases } from './attention-cases.ts';
import type { DeviceCase } from './device-case.ts';
import { productCases } from './product-cases.ts';
import { recurrentCases } from './recurrent-cases.ts';
import { rowCases } from './row-cases.ts';

/** Every operation and tensor type, against the reference. */
export const operationCases: DeviceCase[] = [
  ...productCases,
  ...rowCases,
  ...attentionCases,
  ...recurrentCases,
];
