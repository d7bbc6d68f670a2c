import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import manifest from '../../../package.json' with { type: 'json' };
import { scratchFolder } from '../../../src/model/testing/scratch.ts';
import { createProgram } from '../../../src/cli/command/program.ts';
import { runBridle } from '../../../src/cli/testing/run-bridle.ts';
import { Grammar } from '../../../src/grammar/index.ts';
import { scriptedRoutes } from '../../../src/http/testing/scripted-routes.ts';
import { ROOT } from './markdown.ts';

/** Gives what the command prints, if it could be run. */
async function bridle(args: string[]) {
  if (['check', 'convert', 'sample'].includes(args[0])) return runBridle(args);
  // The others need a model, so only their flags are read.
  const program = createProgram({ ...process, stderr: { write() {} } }, () => {});
  for (const command of program.commands) {
    command.action((...received) => {
      const { grammar, regex } = received.at(-1).opts();
      if (grammar) Grammar.fromGbnf(grammar);
      if (regex) Grammar.fromRegex(regex);
    });
  }
  await program.parseAsync(args, { from: 'user' });
}

/** The one package that is installed outside the clone is llama.cpp, in the version that the benchmarks use. */
function expectBenchmarksPeer(spec: string) {
  const contender = readFileSync(join(ROOT, 'bench/model/contenders/llama-cpp.ts'), 'utf8');
  expect(spec).toBe(`node-llama-cpp@${/VERSION = '(.+)'/.exec(contender)[1]}`);
}

function npm([action, ...args]: string[]) {
  if (action === 'pack') return;
  if (action !== 'install')
    return void expect(manifest.scripts).toHaveProperty([action === 'run' ? args[0] : action]);
  if (args[0] === '--prefix') return expectBenchmarksPeer(args[2]);
  const sources = [`/${manifest.name}-${manifest.version}.tgz`, 'git+file:///path/to/bridle', '--global'];
  const known = [...sources, ...Object.keys(manifest.peerDependencies)];
  expect(args.filter((arg) => !known.some((ending) => arg.endsWith(ending)))).toEqual([]);
}

function npx([tool, ...args]: string[]) {
  if (tool === 'bridle') return bridle(args);
  if (tool === 'tsx') return void expect(existsSync(join(ROOT, args[0])), args[0]).toBe(true);
  expect([tool, args[0]]).toEqual(['vitest', 'run']);
  const tests = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((path) =>
    path.endsWith('.test.ts'),
  );
  expect(args.slice(1).filter((filter) => !tests.some((path) => `src/${path}`.includes(filter)))).toEqual([]);
}

/** The request goes to the routes in this process, on a scripted model. */
async function curl(args: string[], input: string) {
  const { pathname } = new URL(args.find((arg) => arg.startsWith('http')));
  const data = args[args.findIndex((arg) => arg === '-d' || arg === '--data-binary') + 1];
  const response = await scriptedRoutes().send(pathname, data === '@-' ? input : data);
  const reply = await response.text();
  expect(response.status, reply).toBe(200);
  expect(reply).not.toContain('"warnings"');
}

const CHECKS = { bridle, npm, npx, curl };

/**
 * A real shell does the quoting, variables and redirections. It has no PATH: the commands above are functions
 * that report their arguments and input, and any other fails.
 */
function commandsOf(script: string) {
  const prelude = [
    'set -e; exec 3>&1; PATH=/nowhere; cd() { :; }',
    `report() { printf '%s\\0' "$@"; command -p cat; printf '\\1'; } >&3`,
    ...Object.keys(CHECKS).map((name) => `${name}() { report ${name} "$@"; }`),
  ];
  const reports = execFileSync('sh', ['-c', [...prelude, script].join('\n')], {
    encoding: 'utf8',
    stdio: 'pipe',
  });
  return reports
    .split('\x01')
    .slice(0, -1)
    .map((report) => report.split('\0'))
    .map(([name, ...rest]) => ({ name, args: rest.slice(0, -1), input: rest.at(-1) }));
}

async function runScript(script: string) {
  const results = [];
  for (const { name, args, input } of commandsOf(script)) results.push(await CHECKS[name](args, input));
  return results.filter(Boolean);
}

async function enterScratchFolder() {
  process.chdir(await scratchFolder());
  onTestFinished(() => process.chdir(ROOT));
}

export async function checkScript(script: string) {
  await enterScratchFolder();
  for (const { code, stderr } of await runScript(script)) expect(code, stderr).toBe(0);
}

/** Each line after `$ ` must print the lines below it. */
export async function checkTranscript(transcript: string) {
  await enterScratchFolder();
  for (const entry of transcript.split(/^\$ /m).filter(Boolean)) {
    const [command, ...shown] = entry.split('\n');
    const printed = (await runScript(command)).map(({ stdout, stderr }) => stderr + stdout).join('');
    expect(printed.trimEnd()).toBe(shown.join('\n').trimEnd());
  }
}
