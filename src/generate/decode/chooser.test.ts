import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import { describe, expect, it } from 'vitest';
import { Chooser } from './chooser.ts';
import { toyModel } from '../testing/toy-model.ts';

const model = toyModel(['ab', 'ba', '],', '[[', 'go']);
const grammar = 'root ::= "[" (item ("," item)*)? "]"\nitem ::= "item " [a-d]{3,9} | root';

/** Logits that depend only on the place, and so are the same however it was reached. */
function logitsAt(length) {
  const generator = mersenne(length);
  const logits = Float32Array.from({ length: model.vocabulary.size }, () => uniformFloat64(generator));
  logits[model.encode(']')[0]] = logits[model.encode('],')[0]] = -9;
  if (length === 3) logits[model.encode('go')[0]] = 99;
  return logits;
}

function chooseUpTo(chooser, length = Infinity, shift = 0) {
  const isDone = () => chooser.isOver || chooser.tokens.length >= length;
  while (!isDone()) {
    if (chooser.forced().next().done && !isDone()) chooser.sample(logitsAt(chooser.tokens.length + shift));
  }
  return { tokens: [...chooser.tokens], isSteered: chooser.isSteered, isComplete: chooser.isComplete };
}

const lazy = { grammar: `${grammar.replaceAll('root', 'list')}\nroot ::= "go" list` };
const requests = {
  'a grammar': { grammar },
  penalties: { grammar, repeatPenalty: 1.5, frequencyPenalty: 0.1, dryMultiplier: 1, dryAllowedLength: 1 },
  triggers: { ...lazy, triggers: [{ type: 'word', value: 'go' }] },
  'no constraint': { repeatPenalty: 1.5 },
};

describe.each(Object.entries(requests))('under %s', (_, fields) => {
  const start = (more) => new Chooser(model.jobFor({ ...fields, maxTokens: 30, ...more }));

  it('goes on from any cut as if nothing had been written after it', () => {
    const whole = chooseUpTo(start({ temperature: 0 }));
    expect(whole).toMatchObject({ isComplete: true, isSteered: 'grammar' in fields });
    for (let length = 0; length < whole.tokens.length; length++) {
      const chooser = start({ temperature: 0 });
      chooseUpTo(chooser, length);
      chooseUpTo(chooser, Infinity, 100);
      chooser.cutBack(length);
      expect(chooseUpTo(chooser)).toEqual(whole);
    }
  });
});
