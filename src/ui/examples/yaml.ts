import type { Example } from './example.ts';

export const yaml: Example = {
  title: 'YAML',
  about: 'A schema written in YAML, answered in YAML',
  constraint: {
    kind: 'schema',
    writesYaml: true,
    source: `type: object
properties:
  host: { type: string, pattern: '^[a-z]+([.][a-z]+){1,2}$', maxLength: 30 }
  port: { type: integer, minimum: 1, maximum: 65535 }
  protocol: { enum: [http, https] }
required: [host, port, protocol]
`,
  },
  prompt: 'The server is at https://shop.example.com:8443.\nGive its host, port and protocol.',
  matches: ['host: example.org\nport: 80\nprotocol: http\n'],
  fails: ['host: example.org\nport: 70000\nprotocol: http\n'],
};
