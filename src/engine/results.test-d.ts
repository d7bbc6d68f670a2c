// Never run: the type checker proves it, as part of `npm run check`.
import { expectTypeOf } from 'vitest';
import { z } from 'zod';
import type { Engine } from './index.ts';

declare const engine: Engine;

const prompt = 'Hi';
const schema = z.object({
  mood: z.enum(['glad', 'sad']),
  size: z.string().transform((text) => text.length),
  tags: z.array(z.object({ name: z.string() })).default([]),
});
type Value = { mood: 'glad' | 'sad'; size: number; tags: { name: string }[] };

expectTypeOf((await engine.generate({ prompt, schema })).value).toEqualTypeOf<Value | undefined>();
expectTypeOf((await engine.generate({ prompt, schema: { type: 'string' } })).value).toBeUnknown();
expectTypeOf((await engine.generate({ prompt, format: 'json' })).value).toBeUnknown();

for await (const event of engine.stream({ prompt, schema, as: 'yaml' })) {
  if (event.type === 'done') expectTypeOf(event.result.value).toEqualTypeOf<Value | undefined>();
  if (event.type === 'text') {
    expectTypeOf(event.partial).toEqualTypeOf<
      { mood?: string; size?: string; tags?: { name?: string }[] } | undefined
    >();
  }
}
