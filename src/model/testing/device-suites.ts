import { describe, expect, it } from 'vitest';
import type { OpenRunner } from '../runner.ts';
import { architectureCases } from './cases/architecture-cases.ts';
import { faultOf, TOLERANCES, type DeviceCase, type Tolerances } from './cases/device-case.ts';
import { operationCases } from './cases/operation-cases.ts';

export function testOperations(open: OpenRunner, tolerances?: Partial<Tolerances>) {
  describe('operations', () => testCases(operationCases, open, tolerances));
}

export function testArchitectures(open: OpenRunner, tolerances?: Partial<Tolerances>) {
  describe('architectures', () => testCases(architectureCases, open, tolerances));
}

function testCases(cases: DeviceCase[], open: OpenRunner, tolerances?: Partial<Tolerances>) {
  for (const { name, tolerance, run } of cases) {
    it(name, async () => {
      expect(faultOf(await run(open), tolerances?.[tolerance] ?? TOLERANCES[tolerance])).toBeUndefined();
    });
  }
}
