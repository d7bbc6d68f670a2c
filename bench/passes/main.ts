import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ChatFormat } from '../../src/generate/prompt/chat-format.ts';
import { Corpora, type SchemaCase } from '../corpora.ts';
import { installPeers, TOKENIZER_FOLDER } from '../speed/peers.ts';
import { END_TOKEN } from '../speed/workload.ts';
import { timeCopying } from './copying.ts';
import { countPasses } from './corpus.ts';
import { TEST_MODEL, timeExtraction } from './extraction.ts';
import type { Timing } from './timing.ts';

const LLAMA_LOGITS = 128_256;
const MOST_PASSES_A_TOKEN = 0.72;

const { values, positionals } = parseArgs({
  options: { only: { type: 'string' }, model: { type: 'string', default: TEST_MODEL } },
  allowPositionals: true,
});
if (values.only !== undefined && !['corpus', 'model'].includes(values.only)) {
  console.error('--only takes "corpus" or "model".');
  process.exit(2);
}

if (values.only !== 'model') {
  const cases = new Corpora(positionals[0]).lines<SchemaCase>('maskbench.jsonl.gz');
  installPeers();
  const read = (name: string): Record<string, unknown> =>
    JSON.parse(readFileSync(join(TOKENIZER_FOLDER, name), 'utf8')) as Record<string, unknown>;
  const sources = { tokenizerJson: read('tokenizer.json'), tokenizerConfig: read('tokenizer_config.json') };
  const format = new ChatFormat({ ...sources, endTokens: [END_TOKEN] }, LLAMA_LOGITS);
  const { instances, skipped, tokens, passes, forced, forcedOtherwise } = countPasses(cases, format);
  console.log(`MaskBench with Llama 3.1's tokenizer: ${instances} valid instances of ${tokens} tokens`);
  console.log(`  left out, as refused or outside the default narrowing: ${skipped}`);
  console.log(
    `  forward passes: ${passes}, or ${(passes / tokens).toFixed(3)} a token (${MOST_PASSES_A_TOKEN} at most)`,
  );
  if (passes > MOST_PASSES_A_TOKEN * tokens) process.exitCode = 1;
  console.log(`  forced tokens: ${forced}, of which ${forcedOtherwise} differ from the instance's own`);
}

if (values.only !== 'corpus') {
  print(`An extraction with ${TEST_MODEL}, its prompt cached:`, await timeExtraction());
  print(`Copying ahead with ${values.model}, its prompts cached:`, await timeCopying(values.model));
}

function print(title: string, timings: Timing[]): void {
  console.log(title);
  for (const { name, text, tokens, passes, medianMs } of timings) {
    const time = `${medianMs.toFixed(0)} ms, or ${(medianMs / tokens).toFixed(1)} a token`;
    console.log(`  ${name}: ${tokens} tokens in ${passes} passes; ${time}`);
    console.log(`    ${JSON.stringify(text)}`);
  }
}
