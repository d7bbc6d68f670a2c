import type { FormatParts } from './parts.ts';

/** The texts of one call's slots. */
export interface WrittenCall {
  name: string;
  id: string;
  arguments: string;
}

/** The usual spelling of a format's parts. */
export function writeParts(parts: FormatParts, calls: readonly WrittenCall[], response = ''): string {
  const texts = parts.map((part) => {
    if (typeof part === 'string') return part;
    switch (part.kind) {
      case 'space':
        return part.usual;
      case 'either':
        return writeParts(part.options[0], calls, response);
      case 'calls':
        return calls.map((call) => writeParts(part.call, [call])).join(writeParts(part.separator ?? [], []));
      case 'response':
        return response;
      default:
        return calls[0][part.kind];
    }
  });
  return texts.join('');
}
