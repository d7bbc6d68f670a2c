import { Command, CommanderError, Option } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addBatchOptions } from '../batch/options.ts';
import { addConstraintOptions, addModelOptions, addParameterOptions } from '../run/options.ts';
import { reportFailure } from './failure.ts';
import { refuseLlamaCppFlags } from './llama-cpp-flags.ts';
import { addReadOptions, collect, wholeNumber } from './options.ts';
import { Exit, type ExitCode, type Terminal } from './terminal.ts';

const GRAMMAR_FILE = 'GBNF or JSON Schema; - is standard input';
const MODEL = "a GGUF file, a folder, a URL, OWNER/NAME[:QUANT] on Hugging Face, or a name in Ollama's store";

/** Each subcommand's code is imported only when it runs, so that `check` starts quickly. */
export function createProgram(terminal: Terminal, setExitCode: (code: ExitCode) => void): Command {
  const program = new Command('bridle')
    .description('Check grammars, and run language models whose output always fits one.')
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    });

  const check = program
    .command('check')
    .description('find the faults in grammars and schemas')
    .argument('<file...>', GRAMMAR_FILE)
    .option('--text <text>', 'a text that must match')
    .addOption(new Option('--text-file <file>', 'a file whose text must match').conflicts('text'))
    .option('--vocab <file>', "a model's GGUF or tokenizer.json, to check token references");
  addReadOptions(check).action(async (files, options) => {
    setExitCode(await (await import('../grammars/check.ts')).check(files, options, terminal));
  });

  const convert = program
    .command('convert')
    .description('print a schema as GBNF that llama.cpp loads')
    .argument('<file>', GRAMMAR_FILE);
  addReadOptions(convert).action(async (file, options) => {
    await (await import('../grammars/write.ts')).convert(file, options, terminal);
  });

  const sample = program
    .command('sample')
    .description('print a text that matches')
    .argument('<file>', GRAMMAR_FILE)
    .option('-s, --seed <n>', 'the same seed gives the same text', wholeNumber(2 ** 32 - 1));
  addReadOptions(sample).action(async (file, options) => {
    await (await import('../grammars/write.ts')).sample(file, options, terminal);
  });

  const run = program
    .command('run')
    .description('answer a prompt, once or for each row of a file, or chat if there is none')
    .argument('<model>', MODEL)
    .argument('[prompt...]')
    .option('-p, --prompt <text>', 'the prompt')
    .option('-f, --file <file>', 'text to put before the prompt; - is standard input')
    .option('--system, --system-prompt <text>', 'the system message')
    .addOption(new Option('--raw', 'continue the prompt, with no chat template').conflicts('systemPrompt'))
    .option('--verbose', 'print token counts and speed');
  addParameterOptions(addBatchOptions(addConstraintOptions(addModelOptions(run)))).action(
    async (model, words, options) => {
      setExitCode(await (await import('../run/run.ts')).run(model, words, options, terminal));
    },
  );

  const serve = program
    .command('serve')
    .description("serve OpenAI's, Anthropic's, llama.cpp's and Ollama's routes")
    .argument('<model>', MODEL)
    .option('--port <n>', '0 takes any free port (default: 8080)', wholeNumber(65535))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .addOption(new Option('--api-key <key>', 'the key that clients must send').env('BRIDLE_API_KEY'))
    .option('-a, --alias <name>', 'a name to list the model under, in place of its id; repeatable', collect)
    .option('--origin <origin>', 'an origin whose pages may call the server; repeatable', collect)
    .option('--max-queue <n>', 'how many requests may wait (default: 16)', wholeNumber(2 ** 16))
    .option('--max-body <bytes>', 'the largest request (default: 4 MiB)', wholeNumber(2 ** 28));
  addParameterOptions(addModelOptions(serve)).action(async (model, options) => {
    await (await import('../run/listen.ts')).listen(model, options, terminal);
  });

  program
    .command('pull')
    .description('download a model')
    .argument('<model>', MODEL)
    .option('--to <dir>', 'also copy its files into this folder')
    .option('--hub <url>', 'a mirror of huggingface.co')
    .action(async (model, options) => {
      await (await import('../run/pull.ts')).pull(model, options, terminal);
    });

  return program;
}

/** Runs `bridle ARGS…`. */
export async function runCommand(args: readonly string[], terminal: Terminal): Promise<ExitCode> {
  let exitCode: ExitCode = Exit.Ok;
  const program = createProgram(terminal, (code) => (exitCode = code));
  try {
    refuseLlamaCppFlags(program, args);
    await program.parseAsync(args, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.Ok : Exit.Usage;
    return reportFailure(error, terminal);
  }
}
