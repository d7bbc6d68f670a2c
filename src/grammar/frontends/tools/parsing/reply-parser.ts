import { Input, isSpace, Mismatch } from './input.ts';
import { extractCalls } from '../localai/response-regex.ts';
import type { ReplyPlan } from '../plan.ts';
import { ReplyReader } from './reply-reader.ts';
import type { ArgumentJudge } from '../syntaxes/syntax.ts';
import { Transcript } from './transcript.ts';
import type { ReplyParser } from '../types.ts';

/** Runs a reader as far as the text so far allows. */
export function createReplyParser(
  plan: ReplyPlan,
  judges: ReadonlyMap<string, ArgumentJudge>,
  hasAnswer: boolean,
): ReplyParser {
  const input = new Input();
  const transcript = new Transcript();
  /** A regex can tell a call from text only when the reply is whole. */
  let unsearched = '';
  const onProse = (char: string): void => {
    if (plan.patterns) unsearched += char;
    else if (isSpace(char)) transcript.holdSpace(char);
    else transcript.addText(char);
  };
  const reading = new ReplyReader({ plan, judges, hasAnswer, input, transcript, onProse }).read();
  const resume = (): void => {
    try {
      reading.next();
    } catch (error) {
      if (!(error instanceof Mismatch)) throw error;
    }
  };
  return {
    push(text) {
      input.append(text);
      resume();
      return transcript.takeEvents();
    },
    finish(cutOff) {
      // After a cut the reader stays where it paused, so that the start of a marker never becomes text.
      if (!cutOff) {
        input.end();
        resume();
      }
      reading.return();
      transcript.closeCall(false);
      transcript.addText(extractCalls(unsearched, plan, judges, transcript));
      unsearched = '';
      return transcript.takeEvents();
    },
    get text() {
      return transcript.text;
    },
    calls: transcript.calls,
  };
}
