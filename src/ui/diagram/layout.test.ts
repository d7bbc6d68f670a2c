import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { DiagramShape } from '../../grammar/explain/diagram-types.ts';
import { repeated } from '../../grammar/explain/shapes.ts';
import { layOut, type Rectangle } from './layout.ts';

const text = (label: string): DiagramShape => ({ kind: 'text', label });
const overlap = (a: Rectangle, b: Rectangle) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

test('boxes lie inside the drawing and never on each other', () => {
  const { shape } = fc.letrec<{ shape: DiagramShape }>((tie) => ({
    shape: fc.oneof(
      { maxDepth: 4 },
      fc.string().map(text),
      fc.record({
        kind: fc.constantFrom('sequence', 'choice'),
        items: fc.array(tie('shape'), { maxLength: 5 }),
      }),
      fc.record({ kind: fc.constantFrom('loop', 'group'), item: tie('shape'), label: fc.string() }),
    ),
  }));
  const property = fc.property(shape, fc.nat(900), (drawn, room) => {
    const { boxes, width, height } = layOut(drawn, room);
    for (const [index, box] of boxes.entries()) {
      expect(Math.min(box.x, box.y, width - box.x - box.width, height - box.y - box.height)).toBeGreaterThan(
        0,
      );
      expect(boxes.slice(0, index).filter((other) => overlap(box, other))).toEqual([]);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a long sequence wraps to fit', () => {
  const items = Array.from({ length: 30 }, () => text('word'));
  expect(layOut(repeated({ kind: 'sequence', items }, 0, Infinity), 350).width).toBeLessThanOrEqual(350);
});

test('a long label wraps to fit, and loses nothing', () => {
  const label = 'a long label, 日本 and all '.repeat(3);
  const { width, boxes } = layOut({ kind: 'choice', items: [text(label), text('b')] }, 280);
  expect(width).toBeLessThanOrEqual(280);
  expect(boxes[0].lines.join('')).toBe(label);
});

test('says in words what the tracks show', () => {
  const { boxes } = layOut(repeated({ kind: 'choice', items: [text('a'), text('b')] }, 0, 3), 500);
  expect(boxes[1].context).toEqual(['alternative 2 of 2', 'up to 3 times', 'optional']);
});
