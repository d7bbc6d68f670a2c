import { describe, expect, it, onTestFinished } from 'vitest';
import { openCpuRunner } from '../cpu/open-runner.ts';
import { Sequence } from '../sequence.ts';
import { faultOf, TOLERANCES } from '../testing/cases/device-case.ts';
import { randomWeights } from '../testing/models/outline.ts';
import { TINY, TINY_CONTEXT_SIZE as contextSize, TINY_MODELS } from '../testing/models/tiny-models.ts';
import { Random } from '../testing/random-tensors.ts';
import { joined } from '../testing/reference/arithmetic.ts';
import { buildProgram } from './index.ts';

const random = new Random('hybrids');
const tokens = (count) => random.tokens(count, TINY.vocabulary);

describe.each(['qwen35', 'lfm2'])('a sequence on %s', (name) => {
  const program = buildProgram(randomWeights(TINY_MODELS[name]), contextSize);

  async function open() {
    const runner = await openCpuRunner(program, { contextSize, threads: 0 });
    const sequence = new Sequence(runner, { contextSize, logitCount: TINY.vocabulary });
    onTestFinished(() => sequence.dispose());
    return sequence;
  }

  /** `rows` belong to the last of `all`. */
  async function expectAsIfReadAfresh(rows, all) {
    const expected = (await (await open()).appendEach(all)).slice(-rows.length);
    expect(faultOf({ actual: joined(rows), expected: joined(expected) }, TOLERANCES.float)).toBeUndefined();
  }

  it('cuts back to any length', async () => {
    const sequence = await open();
    let all = tokens(70);
    await sequence.append(all);
    for (const length of [69, 64, 33, 1, 0]) {
      const added = tokens(3);
      all = [...all.slice(0, length), ...added];
      sequence.cutBack(length);
      await expectAsIfReadAfresh(await sequence.appendEach(added), all);
    }
  });

  it('tries branches without reading their prefix again, and goes on from it', async () => {
    const sequence = await open();
    const [prefix, branches] = [tokens(37), [tokens(1), tokens(40), tokens(5)]];
    await sequence.append(prefix);
    const results = await sequence.tryEach(branches);
    for (const [index, branch] of branches.entries())
      await expectAsIfReadAfresh(results[index], [...prefix, ...branch]);
    expect(sequence.cachedLength).toBe(prefix.length);
    await expectAsIfReadAfresh([await sequence.append([7])], [...prefix, 7]);
  });

  it('reuses the prefix of a chat, through more turns than there are snapshots', async () => {
    const sequence = await open();
    let prompt = [];
    for (let turn = 0; turn < 7; turn++) {
      const before = prompt.length;
      // A template rewrites the end of the turn before.
      prompt = [...prompt.slice(0, -3), ...tokens(25)];
      sequence.keepPrefixOf(prompt);
      expect(sequence.cachedLength).toBeGreaterThanOrEqual(before - 8);
      await expectAsIfReadAfresh([await sequence.append(prompt.slice(sequence.length))], prompt);
      for (const token of tokens(4)) await sequence.append([token]);
    }
  });
});
