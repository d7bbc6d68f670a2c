import { join } from 'node:path';
import ts from 'typescript';
import { expect } from 'vitest';
import * as grammarEntry from '../../../src/grammar/index.ts';
import { ROOT } from './markdown.ts';

/** The names that a sample may use without defining them. */
const CONTEXT = `
  import 'bridle/element';
  import type { Engine, GenerateRequest } from 'bridle';
  import type { Grammar, Vocabulary } from 'bridle/grammar';
  declare global {
    const engine: Engine, request: GenerateRequest, grammar: Grammar, vocabulary: Vocabulary;
    const tokenizerJson: object, endId: number, logitCount: number, file: File, output: HTMLElement;
    const myModel: { next(): Promise<Float32Array>; append(token: number): void };
    function mySampler(logits: Float32Array): number;
    function getWeather(query: unknown): Promise<string>;
  }`;

const ENTRIES = {
  bridle: [join(ROOT, 'src/engine/index.ts')],
  'bridle/grammar': [join(ROOT, 'src/grammar/index.ts')],
  'bridle/element': [join(ROOT, 'src/ui/element/api.ts')],
};

/** Checks all samples in one program, and gives the faults of any one of them. */
export function typeChecker(samples: string[]) {
  const pathOf = (text: string) => join(ROOT, `sample-${samples.indexOf(text)}.ts`);
  const files = new Map(samples.map((text) => [pathOf(text), text]));
  files.set(join(ROOT, 'sample-context.ts'), CONTEXT);

  const { config } = ts.readConfigFile(join(ROOT, 'tsconfig.json'), ts.sys.readFile);
  const settings = { ...config.compilerOptions, paths: ENTRIES, moduleDetection: 'force', types: [] };
  const { options } = ts.convertCompilerOptionsFromJson(settings, ROOT);
  const host = ts.createCompilerHost(options);
  host.readFile = (path) => files.get(path) ?? ts.sys.readFile(path);
  const program = ts.createProgram([...files.keys()], options, host);

  return (text: string) =>
    [join(ROOT, 'sample-context.ts'), pathOf(text)]
      .map((path) => program.getSourceFile(path))
      .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
      .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'));
}

/** Runs a sample that states results, as in `grammar.accepts('a'); // true`, and compares them. */
export function checkStatedResults(text: string) {
  const asserting = text.replace(/^(.+); \/\/ (true|false|'.*')$/gm, 'expect($1).toBe($2);');
  if (asserting === text) return;
  const script = ts.transpile(asserting, { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2023 });
  new Function('require', 'exports', 'expect', script)(() => grammarEntry, {}, expect);
}
