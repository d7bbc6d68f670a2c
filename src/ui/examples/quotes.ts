import type { Example } from './example.ts';

export const quotes: Example = {
  title: 'Quotes',
  about: 'Values that can only be copied from the text',
  constraint: {
    kind: 'schema',
    source: `{
  "type": "object",
  "properties": {
    "customer": { "type": "string", "x-quote": true },
    "product": { "type": "string", "x-quote": true },
    "city": { "type": "string", "x-quote": true },
    "quantity": { "type": "integer", "minimum": 1 }
  },
  "required": ["customer", "product", "city", "quantity"]
}
`,
  },
  system: 'Extract the order from the message.',
  prompt:
    'Hello, my name is Ingrid Berg. I would like to order the Aurora Lamp for our office in Oslo. We need 12.',
  matches: ['{"customer": "Ingrid Berg", "product": "Aurora Lamp", "city": "Oslo", "quantity": 12}'],
  fails: ['{"customer": "Ingrid Berg", "product": "Aurora Lamp", "city": "Oslo", "quantity": 0}'],
};
