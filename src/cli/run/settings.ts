import { Option } from 'commander';
import { EngineError } from '../../request/engine-error.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import { spell, wordingOf } from '../../request/wording.ts';
import { usageFailure } from '../command/failure.ts';
import { PARAMETERS, type Parameter, type Settings } from './parameters.ts';

/** The settings that the sampling flags give. */
export function settingsOfFlags(options: object): Settings {
  const settings: Settings = {};
  for (const parameter of PARAMETERS) {
    const given = parameter.names.flatMap((name) => {
      const value = (options as Record<string, string[] | true>)[new Option(`--${name}`).attributeName()];
      return [value ?? []].flat().map((item) => ({ flag: `--${name}`, text: String(item) }));
    });
    const texts = given.map(({ text }) => text);
    if (given.length > 0) Object.assign(settings, parseParameter(parameter, given[0].flag, texts));
  }
  return settings;
}

/** Has the engine judge the value now, so that a slip is found before a model loads. */
export function parseParameter(parameter: Parameter, writtenName: string, texts: string[]): Settings {
  const settings: Settings = { [parameter.field]: valueOf(parameter, writtenName, texts) };
  try {
    parseRequest({ prompt: '', ...settings });
  } catch (error) {
    if (!(error instanceof EngineError)) throw error;
    throw usageFailure(spell(wordingOf(error), () => writtenName));
  }
  return settings;
}

/** A text that is not of the type is left as it is, for the engine to refuse in its own words. */
function valueOf({ type }: Parameter, writtenName: string, texts: string[]): unknown {
  const last = texts[texts.length - 1];
  switch (type) {
    case 'number':
      return last.trim() === '' || Number.isNaN(Number(last)) ? last : Number(last);
    case 'word':
      return last;
    case 'switch':
      return last === 'true' || last === 'false' ? last === 'true' : last;
    case 'list':
      // A line break is hard to type in an argument, so llama.cpp lets it be escaped.
      return texts.map((text) => text.replace(/\\([nt\\])/g, (escape) => JSON.parse(`"${escape}"`)));
    case 'sequence':
      return last.split(/[;,\s]+/).filter(Boolean);
    case 'bias':
      return texts.map((text) => {
        const [, id, amount] = /^(\d+)([+-]\d*\.?\d+|-inf)$/.exec(text) ?? [];
        if (!id)
          throw usageFailure(`${writtenName} must be like 15043+1, 15043-0.5 or 2-inf, not "${text}".`);
        return [Number(id), amount === '-inf' ? false : Number(amount)];
      });
  }
}
