import { expect, test } from 'vitest';
import { openingWorkspace } from '../examples/opening.ts';
import { advance, redo, startHistory, undo } from './history.ts';
import { Library, type Entry } from './library.ts';
import { WorkspaceStorage } from './workspace-storage.ts';
import { MemoryArea } from './testing/memory-area.ts';

const KEY = 'bridle.workspace.first';

const openTab = (localStorage: MemoryArea, sessionStorage = new MemoryArea()) =>
  new Library(new WorkspaceStorage({ localStorage, sessionStorage }));
const promptOf = ({ history }: Entry) => history.present.drafts.gbnf.prompt;
const savedIn = (area: MemoryArea) => [...openTab(area).entries.values()].map(promptOf).sort();

function type(tab: Library, prompt: string) {
  const { history } = tab.open;
  const { drafts } = history.present;
  tab.change({
    history: advance(history, {
      ...history.present,
      drafts: { ...drafts, gbnf: { ...drafts.gbnf, prompt } },
    }),
  });
  return tab;
}

test('a visit with no edit stores nothing', () => {
  const area = new MemoryArea();
  openTab(area).sync();
  expect(area.length).toBe(0);
});

test('tabs that take turns follow each other, with no copies', () => {
  const area = new MemoryArea();
  const [a, b] = [openTab(area), openTab(area)];
  for (const [writer, reader] of [
    [a, b],
    [b, a],
    [a, b],
  ]) {
    for (let count = 0; count < 40; count++) type(writer, `${count}`).sync();
    expect([...reader.sync(), promptOf(reader.open)]).toEqual(['39']);
  }
  expect(savedIn(area)).toEqual(['39']);
});

test('an edit that meets another tab’s is kept as a copy', () => {
  const area = new MemoryArea();
  const [a, b] = [type(openTab(area), 'a'), type(openTab(area), 'b')];
  a.sync();
  expect(b.sync()).toEqual([{ type: 'conflict', name: 'My workspace', copy: 'My workspace (this tab)' }]);
  a.sync();
  expect([promptOf(a.open), promptOf(b.open), savedIn(area)]).toEqual(['a', 'b', ['a', 'b']]);
});

test('so is one that was saved, then overwritten by a tab that had not yet seen it', () => {
  const [area, lagging] = [new MemoryArea(), new MemoryArea()];
  const a = type(openTab(area), 'a');
  a.sync();
  type(openTab(lagging), 'b').sync();
  area.items = lagging.items;
  expect(a.sync()).toMatchObject([{ type: 'conflict' }]);
  expect(savedIn(area)).toEqual(['a', 'b']);
});

test('a workspace deleted in another tab stays open, and an edit saves it again', () => {
  const area = new MemoryArea();
  const a = type(openTab(area), 'a');
  a.sync();
  openTab(area).remove('first');
  expect([a.sync(), a.sync(), promptOf(a.open)]).toEqual([
    [{ type: 'deleted', name: 'My workspace' }],
    [],
    'a',
  ]);
  type(a, 'again').sync();
  expect(savedIn(area)).toEqual(['again']);
});

test.each(['the same tab', 'a new tab'])(
  'the workspace that %s then makes is not taken for the deleted one',
  (who) => {
    const area = new MemoryArea();
    const [a, b] = [type(openTab(area), 'a'), openTab(area)];
    expect(b.open.id).toBe('first');
    for (const tab of [a, b]) tab.sync();
    b.remove('first');
    a.sync();
    type(who === 'a new tab' ? openTab(area) : b, 'new').sync();
    a.sync();
    expect(promptOf(a.open)).toBe('a');
  },
);

test('each tab reloads into its own workspace', () => {
  const [area, session] = [new MemoryArea(), new MemoryArea()];
  type(openTab(area, session), 'a').sync();
  const b = openTab(area);
  b.switchTo(b.add('My workspace', startHistory(openingWorkspace), 'unsaved').id);
  b.sync();
  expect([openTab(area, session).open.name, openTab(area).open.name]).toEqual([
    'My workspace',
    'My workspace 2',
  ]);
});

test.each([
  ['{"format": "bridle-wor', 'is damaged'],
  ['null', 'is damaged'],
  ['{"format": "bridle-workspace", "version": 2}', 'newer Bridle'],
])('%s is set aside and never written over', (text, reason) => {
  const area = new MemoryArea();
  const earlier = type(openTab(area), 'earlier');
  area.setItem(KEY, text);
  const later = type(openTab(area), 'later');
  for (const tab of [earlier, later]) {
    tab.sync();
    expect(tab.unreadable.get('first')).toEqual({ text, reason: expect.stringContaining(reason) });
  }
  expect([area.getItem(KEY), savedIn(area)]).toEqual([text, ['earlier', 'later']]);
});

test('full storage keeps the last save, and the edit is saved once there is room', () => {
  const area = new MemoryArea();
  const tab = type(openTab(area), 'small');
  tab.sync();
  area.quota = 20_000;
  type(tab, 'x'.repeat(30_000)).sync();
  expect([tab.fault, savedIn(area)]).toMatchObject([{ name: 'QuotaExceededError' }, ['small']]);
  area.quota = Infinity;
  tab.sync();
  expect([tab.fault, savedIn(area)[0].length]).toEqual([undefined, 30_000]);
});

test('undo and redo walk the steps, with their labels', () => {
  const history = advance(advance(startHistory('a'), 'b'), 'c', 'example');
  expect(undo(history)).toMatchObject({ present: 'b', future: [{ state: 'c', label: 'example' }] });
  expect(undo(undo(undo(history))).present).toBe('a');
  expect(redo(redo(undo(undo(history))))).toEqual(history);
  expect(advance(undo(history), 'd').future).toEqual([]);
});
