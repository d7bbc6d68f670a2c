import { usageFailure } from '../command/failure.ts';
import { PARAMETERS } from '../run/parameters.ts';
import type { Session } from './session.ts';
import { set } from './set.ts';

const HELP = `/set grammar TEXT|FILE          answers match GBNF or Lark    (/set nogrammar)
/set format json|SCHEMA|FILE    answers are JSON              (/set noformat)
/set regex PATTERN              answers match a pattern       (/set noregex)
/set parameter NAME VALUE       such as temperature 0, num_predict 50 or stop "."
/set system TEXT                the system message
/set think, /set nothink        whether a reasoning model thinks first
/set verbose, /set quiet        whether token counts and speed are shown
/show                           the model and what is set
/result TEXT                    answer the next tool call
/clear                          forget the conversation
/bye                            leave (or Ctrl+D); Ctrl+C stops an answer
Put """ around a prompt or a value that has several lines.`;

/** Carries out a slash command that needs no model, and returns what to tell the user. */
export async function runSlashCommand(session: Session, name: string, rest: string): Promise<string> {
  switch (name) {
    case '/set':
      return rest === '' ? HELP : set(session, rest);
    case '/show':
      return describe(session);
    case '/clear':
      session.history = [];
      return 'Forgot the conversation.';
    case '/?':
    case '/help':
      return HELP;
    default:
      throw usageFailure(`There is no command ${name}. Type /? for help, or put """ around a prompt.`);
  }
}

function describe({ engine, system, constraint, settings }: Session): string {
  const { id, device, contextSize } = engine.model;
  const { lark, grammar = lark, regex, schema, format = schema } = constraint;
  const parameters = PARAMETERS.map(({ names, field }) => [
    names[0].replaceAll('-', '_'),
    JSON.stringify(settings[field]),
  ]);
  const model = `${id} (${device}, context of ${contextSize})`;
  return [...Object.entries({ model, system, grammar, regex, format }), ...parameters]
    .filter(([, value]) => value)
    .map(([name, value]) => `${name}: ${value}`)
    .join('\n');
}
