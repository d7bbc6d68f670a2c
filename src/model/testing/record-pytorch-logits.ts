// Rewrites pytorch-logits.json. Needs a Python with torch and transformers, named by PYTHON.
import { execFileSync } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { keptLogits, referenceCases, referenceTokens } from './reference-cases.ts';
import { writeTinyCheckpoint } from './tiny-checkpoint.ts';

const PROGRAM = `
import json, sys, torch, transformers
def last_logits(folder):
    model, report = transformers.AutoModelForCausalLM.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True)
    assert not report["missing_keys"] and not report["unexpected_keys"], report
    return model(torch.tensor([[${referenceTokens}]])).logits[0, -1].tolist()
print(json.dumps([last_logits(folder) for folder in sys.argv[1:]]))
`;

const scratch = await mkdtemp(join(tmpdir(), 'bridle-'));
const cases = Object.entries(referenceCases);
const folders = await Promise.all(
  cases.map(([, options], index) => writeTinyCheckpoint(join(scratch, String(index)), options)),
);
const output = execFileSync(process.env.PYTHON ?? 'python3', ['-c', PROGRAM, ...folders], {
  encoding: 'utf8',
});
const logits: number[][] = JSON.parse(output);
const rows = cases.map(([name], index) => [name, keptLogits(logits[index]).map((x) => Number(x.toFixed(6)))]);
await writeFile(new URL('pytorch-logits.json', import.meta.url), JSON.stringify(Object.fromEntries(rows)));
await rm(scratch, { recursive: true });
