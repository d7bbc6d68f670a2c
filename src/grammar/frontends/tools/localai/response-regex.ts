import { quote } from '../../../ir/diagnostic.ts';
import type { ReplyStyle } from '../tool-format.ts';
import type { ArgumentJudge } from '../syntaxes/syntax.ts';
import type { Transcript } from '../parsing/transcript.ts';
import { localAiError } from './block.ts';
import { BoundedRegex } from './bounded-regex.ts';

const GO_SPELLINGS: Record<string, string> = { '(?P<': '(?<', '\\A': '(?<![^])', '\\z': '(?![^])' };

/** @throws {GrammarError} */
export function readGoRegex(source: string, nameGroup: string): BoundedRegex {
  const fault = (cause: string): Error =>
    localAiError('function.response_regex', `has ${quote(source)}, ${cause}`);
  const [start, flags] = /^\(\?([ims]+)\)/.exec(source) ?? ['', ''];
  const body = source.slice(start.length).replace(/\(\?P<|\\.|\[:\^?[a-z]+:\]/gs, (text) => {
    if (/^(\[|\\[QC])/.test(text)) throw fault(`whose ${quote(text)} is not supported.`);
    return GO_SPELLINGS[text] ?? text;
  });
  if (!body.includes(`(?<${nameGroup}>`)) throw fault(`which has no group named ${quote(nameGroup)}.`);
  try {
    return new BoundedRegex(new RegExp(body, `${flags}${/\\[pP]/.test(body) ? 'u' : ''}`));
  } catch (error) {
    throw fault(`which cannot be read: ${(error as Error).message.split(': ').at(-1)}.`);
  }
}

/**
 * Moves the calls that the style's regexes find in `text` to the transcript, and gives the text that is left.
 * No grammar held these calls, so a match whose name or arguments do not fit a tool stays text.
 */
export function extractCalls(
  text: string,
  { patterns }: ReplyStyle,
  judges: ReadonlyMap<string, ArgumentJudge>,
  transcript: Transcript,
): string {
  if (!patterns) return text;
  const matches = patterns.regexes.flatMap((regex) => regex.matchesIn(text)).sort((a, b) => a.from - b.from);
  let left = '';
  let done = 0;
  for (const { from, to, groups } of matches) {
    const [name, values] = patterns.keys.map((key) => groups.get(key)?.trim() ?? '');
    const json = values.startsWith('{{') ? values.slice(1, -1) : values || '{}';
    if (from < done || !judges.get(name)?.accepts(json)) continue;
    transcript.openCall(name, false);
    transcript.addArguments(json);
    transcript.closeCall(true);
    left += text.slice(done, from);
    done = to;
  }
  left += text.slice(done);
  return transcript.calls.length > 0 ? left.trimEnd() : left;
}
