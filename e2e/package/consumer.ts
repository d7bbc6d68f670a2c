// A user's code, compiled against the installed package with no skipLibCheck.
import { createEngine, EngineError, type GenerateResult } from 'bridle';
import 'bridle/element';
import { Grammar, Matcher, Vocabulary } from 'bridle/grammar';

const engine = await createEngine({ device: 'wasm' });
export const result: GenerateResult = await engine.generate({ prompt: 'Hi', regex: 'a|b' });
export const codeOf = (error: unknown) => error instanceof EngineError && error.code;

const vocabulary = Vocabulary.fromPieces([], { eog: [0] });
export const mask: Uint32Array = new Matcher(Grammar.fromRegex(/a/), vocabulary).mask();

export const running: Promise<GenerateResult> = document.createElement('bridle-playground').run();

// @ts-expect-error -- would pass if the types had not been found
await createEngine({ device: 'abacus' });
// @ts-expect-error -- the same
Grammar.fromGbnf(1);
