/** Parses the command line, or prints the fault and the usage and exits. */
export function readOptions<Options>(parse: (args: string[]) => Options, usage: string): Options {
  try {
    return parse(process.argv.slice(2));
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`);
    process.exit(2);
  }
}
