import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { hostOpener } from '../../engine/host/open-host.ts';
import { StubHub } from '../../hub/testing/stub-hub.ts';
import { loadModel } from '../load/load-model.ts';
import { fileNamesUnder, listen, scratchCache } from '../testing/scratch.ts';
import { tinyCheckpoint } from '../testing/tiny-checkpoint.ts';
import { tinyModelGguf } from '../weights/testing/checkpoint-gguf.ts';
import { otherStoredModels } from './list-stored.ts';
import { openModelFiles } from './open-model-files.ts';
import { deleteModel, downloadModel, inspectModel } from './stored-models.ts';

vi.setConfig({ testTimeout: 60_000 });

const TOKENIZER_CONFIG = 'tokenizer_config.json';
const REFUSED = { status: 403 };
let cache, hub, options;
const download = (id = 'me/m') => downloadModel(id, options);
const stateOf = async (id) => (await inspectModel(id, {}, options)).state;
const storedAt = (path) => join(cache, 'v1/files', encodeURIComponent(new URL(options.hub).host), path);
const stored = (name) => storedAt(`me/m/resolve/main/${name}`);
const stopHub = () => hub.server.close().closeAllConnections();

async function templateOf() {
  const { tokenizer } = await openModelFiles('me/m', { ...options, check: () => undefined });
  return tokenizer.tokenizerConfig.chat_template;
}

beforeEach(async () => {
  cache = await scratchCache();
  hub = new StubHub(tinyCheckpoint());
  options = { hub: await listen(hub.server) };
});

describe('a refused file', () => {
  test('is asked for again', async () => {
    hub.faults.set(TOKENIZER_CONFIG, [REFUSED]);
    expect(await templateOf()).toContain('im_start');
  });

  test('fails the load if it holds the chat template, and the host answers 404 for what it lacks', async () => {
    hub.faults.set(TOKENIZER_CONFIG, [REFUSED, REFUSED]);
    await expect(templateOf()).rejects.toThrow('HTTP 403');
    expect(await templateOf()).toContain('im_start');
  });

  test('is done without on a host that refuses all that it lacks, until that host gives it', async () => {
    hub.faults
      .set(TOKENIZER_CONFIG, [REFUSED, REFUSED, REFUSED])
      .set(`no-such-${TOKENIZER_CONFIG}`, [REFUSED]);
    expect(await templateOf()).toBeUndefined();
    expect(await templateOf()).toContain('im_start');
  });
});

describe('a store', () => {
  async function markAsBefore() {
    await download();
    await rm(stored(TOKENIZER_CONFIG));
    await writeFile(stored(`${TOKENIZER_CONFIG}.absent`), '404');
    hub.requests.length = 0;
  }

  test('with a wrong mark of absence heals, by fetching that file alone', async () => {
    await markAsBefore();
    expect(await templateOf()).toContain('im_start');
    expect(hub.requests.map(({ name }) => name)).toEqual([TOKENIZER_CONFIG]);
    stopHub();
    expect(await templateOf()).toContain('im_start');
  });

  test('with such a mark still opens with no hub', async () => {
    await markAsBefore();
    stopHub();
    expect(await templateOf()).toBeUndefined();
  });

  const configWith = (changes) =>
    Buffer.from(JSON.stringify({ ...JSON.parse(tinyCheckpoint().get('config.json')), ...changes }));

  test('keeps no refused configuration, and replaces one that it holds', async () => {
    const refused = configWith({ model_type: 'mamba', architectures: ['MambaForCausalLM'] });
    hub.files.set('config.json', refused);
    await expect(download()).rejects.toMatchObject({ code: 'model_unsupported' });
    expect(await fileNamesUnder(cache)).toEqual([]);

    await writeFile(stored('config.json'), refused);
    hub.files.set('config.json', configWith({}));
    await download();
    expect(await stateOf('me/m')).toBe('whole');
  });

  test('fetches again weights that cannot be loaded and fail their hash', async () => {
    await download();
    const bytes = await readFile(stored('model.safetensors'));
    bytes[bytes.indexOf('embed_tokens')] ^= 1;
    await writeFile(stored('model.safetensors'), bytes);
    await (await loadModel({ ...options, model: 'me/m', threads: 1 })).sequence.dispose();
    expect((await readFile(stored('model.safetensors'))).equals(hub.files.get('model.safetensors'))).toBe(
      true,
    );
  });
});

describe.each([
  ['m/', 'model.safetensors', '.query'],
  ['m/a.gguf', 'a.gguf', 'a.gguf.query'],
])('%s with a query', (path, weights, record) => {
  const idOf = (query) => `${options.hub}/${path}${query}`;
  const lastByteOf = async (query) => {
    const file = (await download(idOf(query))).get(weights);
    return (await file.read(file.size - 1, file.size))[0];
  };

  beforeEach(async () => {
    const files = [...hub.files.set('a.gguf', (await tinyModelGguf()).bytes)];
    for (const [query, last] of [
      ['', 0],
      ['?v=1', 1],
      ['?v=2', 2],
    ]) {
      for (const [name, bytes] of files)
        hub.files.set(
          name + query,
          name === weights ? Buffer.from(bytes).fill(last, bytes.length - 1) : bytes,
        );
    }
  });

  test('is a model of its own, whatever its signature', async () => {
    const queries = ['?v=1', '', '?v=2'];
    for (const query of queries) await download(idOf(query));
    stopHub();
    expect(await Promise.all([...queries, '?X-Amz-Signature=9&v=2'].map(lastByteOf))).toEqual([1, 0, 2, 2]);
    expect((await otherStoredModels([idOf('')], {}, options)).sort()).toEqual([idOf('?v=1'), idOf('?v=2')]);

    await deleteModel(idOf('?v=1'), {}, options);
    expect(await Promise.all(queries.map(idOf).map(stateOf))).toEqual(['none', 'whole', 'whole']);
    for (const query of queries) await deleteModel(idOf(query), {}, options);
    expect(await fileNamesUnder(cache)).toEqual([]);
  });

  test('opens what was stored before there were records, which no other query then does', async () => {
    await download(idOf(''));
    await rm(storedAt(`m/${record}`));
    hub.requests.length = 0;
    expect(await lastByteOf('?v=1')).toBe(0);
    expect(hub.requests).toEqual([]);
    expect(await lastByteOf('?v=2')).toBe(2);
    expect(await otherStoredModels([idOf('?v=2')], {}, options)).toEqual([idOf('?v=1')]);
  });
});

test.each(['download', 'prepare'])(
  'what onProgress throws in the %s phase comes back as it is',
  async (failing) => {
    const mine = new RangeError('Mine.');
    const onProgress = ({ phase }) => {
      if (phase === failing) throw mine;
    };
    await expect(hostOpener({ ...options, model: 'me/m', threads: 1, onProgress })({})).rejects.toBe(mine);
  },
);
