/** Parses the command line, or prints the fault and the usage and exits. */
export function readOptions<Options>(parse: (args: string[]) => Options, usage: string): Options {
  try {
    return parse(process.argv.slice(2));
  } catch (error) {
    console.error(`${(error as Error).message}\n\n${usage}`);
    process.exit(2);
  }
}

export function someOf<Name extends string>(flag: string, list: string, known: readonly Name[]): Name[] {
  const names = list.split(',') as Name[];
  const stray = names.find((name) => !known.includes(name));
  if (stray !== undefined) throw new Error(`--${flag} takes ${known.join(', ')}, and not "${stray}".`);
  return known.filter((name) => names.includes(name));
}

export function count(flag: string, text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new Error(`--${flag} takes whole numbers from 1 to 999.`);
  return Number(text);
}
