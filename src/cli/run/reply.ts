import type { Engine, GenerateRequest, GenerateResult, GenerateStats } from '../../engine/index.ts';
import { Exit, type ExitCode, type Terminal } from '../command/terminal.ts';
import { describeOverruled } from './describe-overruled.ts';

export interface RunOutcome {
  result: GenerateResult;
  exitCode: ExitCode;
}

/** Streams the answer, then each call as a line of JSON, to standard output. Reasoning goes to standard error. */
export async function printReply(
  engine: Engine,
  request: GenerateRequest,
  { stdout, stderr }: Terminal,
  verbose = false,
): Promise<RunOutcome> {
  let unendedLine: typeof stdout | undefined;
  const endLine = (): void => {
    unendedLine?.write('\n');
    unendedLine = undefined;
  };

  try {
    for await (const event of engine.stream(request)) {
      if (event.type === 'text' || event.type === 'reasoning') {
        const stream = event.type === 'text' ? stdout : stderr;
        if (stream !== unendedLine) endLine();
        stream.write(event.text);
        unendedLine = event.text.endsWith('\n') ? undefined : stream;
      } else if (event.type === 'done') {
        endLine();
        const { result, stats } = event;
        for (const { id, name, argumentsText, complete } of result.toolCalls ?? []) {
          // From the text, because parsing would round a long number.
          const head = JSON.stringify({ id, name }).slice(0, -1);
          if (complete) stdout.write(`${head},"arguments":${argumentsText.replace(/\s*[\r\n]\s*/g, ' ')}}\n`);
        }
        for (const note of describeOverruled(result)) stderr.write(`warning: ${note}\n`);
        for (const { code, message } of result.warnings)
          if (code === 'guess_left_out') stderr.write(`warning: ${message}\n`);
        const { warning, exitCode } = judgeEnding(request, result);
        if (warning) stderr.write(`${exitCode === Exit.Ok ? 'warning' : 'error'}: ${warning}\n`);
        if (verbose) stderr.write(`${describeSpeed(result, stats)}\n`);
        return { result, exitCode };
      }
    }
  } finally {
    endLine();
  }
  throw new Error('The stream ended without a result.');
}

/** Exit code 0 promises that the output fits its constraint, and that no call was lost. */
function judgeEnding(
  request: GenerateRequest,
  result: GenerateResult,
): { warning?: string; exitCode: ExitCode } {
  if (result.finishReason !== 'length') return { exitCode: Exit.Ok };
  const { outputTokens } = result.usage;
  const wasCapped = outputTokens >= (request.maxTokens ?? -1) && (request.maxTokens ?? -1) >= 0;
  const limit = wasCapped
    ? 'the token limit (--n-predict)'
    : 'the token limit or the context (--n-predict, --ctx-size)';
  const cause =
    result.stopString === undefined ? limit : `the stop string ${JSON.stringify(result.stopString)}`;

  const unfinished = result.toolCalls?.find(({ complete }) => !complete);
  if (unfinished) {
    return {
      warning: `The call of ${unfinished.name} was cut off by ${cause}, and is left out.`,
      exitCode: Exit.Failed,
    };
  }
  if (result.steered) {
    return {
      warning: `The output was cut short by ${cause}, and steered to a valid ending.`,
      exitCode: Exit.Ok,
    };
  }
  const isConstrained =
    (request.grammar ?? request.lark ?? request.schema ?? request.regex ?? request.format) !== undefined;
  return isConstrained
    ? {
        warning: `The output was cut off by ${cause}, and may not fit its constraint.`,
        exitCode: Exit.Failed,
      }
    : { warning: `The output was cut off by ${cause}.`, exitCode: Exit.Ok };
}

function describeSpeed({ usage }: GenerateResult, stats: GenerateStats): string {
  return (
    `${usage.promptTokens} prompt tokens (${stats.cachedTokens} cached), ${usage.outputTokens} output tokens in ` +
    `${usage.forwardPasses} passes, first after ${Math.round(stats.firstTokenMs)} ms, ` +
    `then ${stats.tokensPerSecond.toFixed(1)} a second`
  );
}
