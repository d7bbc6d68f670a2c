import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Option } from 'commander';
import { createProgram } from '../../../src/cli/command/program.ts';
import { llamaCppRoutes } from '../../../src/http/llama-cpp/index.ts';
import { ollamaRoutes } from '../../../src/http/ollama/index.ts';
import { openAiRoutes } from '../../../src/http/openai/index.ts';
import { CHECKOUT } from '../project.ts';
import { describeTypes } from './declarations.ts';

export const SNAPSHOT = new URL('public-api.txt', import.meta.url);

const readJson = (path: string) => JSON.parse(readFileSync(join(CHECKOUT, path), 'utf8'));

/** All that the built package promises, as text that makes a readable diff. */
export function describeApi() {
  const { exports, customElements } = readJson('package.json');
  const entries = Object.entries<{ types?: string }>(exports)
    .filter(([, target]) => target.types)
    .map(([path, { types }]) => [`bridle${path.slice(1)}`, types]);

  const sections = {
    Entries: Object.keys(exports).map((path) => `bridle${path.slice(1)}`),
    ...describeTypes(CHECKOUT, Object.fromEntries(entries)),
    Elements: describeElements(readJson(customElements)),
    Commands: describeCommand(createProgram(process, () => {})),
    Routes: Object.keys({ ...openAiRoutes, ...llamaCppRoutes, ...ollamaRoutes }).sort(),
  };
  return [
    'The public API. `npm run api:update` writes this file, and `npm test` compares it with the build.\n',
    ...Object.entries(sections).map(([title, lines]) => `## ${title}\n\n${lines.join('\n')}\n`),
  ].join('\n');
}

function describeElements({ modules }) {
  const lists = ['attributes', 'members', 'events', 'slots', 'cssParts', 'cssProperties'];
  return modules
    .flatMap((module) => module.declarations)
    .flatMap((element) => [
      `<${element.tagName}>`,
      ...lists.flatMap((list) => (element[list] ?? []).map(({ name }) => `    ${list}: ${name}`).sort()),
    ]);
}

function describeCommand(command: Command): string[] {
  return [
    `${command.parent ? 'bridle ' : ''}${command.name()} ${command.usage()}`,
    ...command.options.map(describeOption).sort(),
    ...command.commands.flatMap(describeCommand),
  ];
}

function describeOption({ flags, argChoices, envVar }: Option) {
  return `    ${[flags, argChoices?.join(' | '), envVar && `$${envVar}`].filter(Boolean).join('  ')}`;
}
