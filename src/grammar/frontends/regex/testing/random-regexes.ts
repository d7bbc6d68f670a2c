import fc from 'fast-check';

const BMP_ATOMS = ['a', 'a', 'b', 'B', '-', '\\n', 'k', 'é', '[ab]', '[a-k]', '\\w', '\\s', '\\d', '(?:)'];
const WIDE_ATOMS = ['.', '[^a]', '\\W', '[^]', '😀', '[^\\W]', '\\ud83d'];
const UNICODE_ATOMS = ['\\p{Lu}', '\\P{Ll}', '[^\\p{Ll}]', '[😀-😎]', '\\u{212a}'];
const QUANTIFIERS = ['*', '+', '?', '*?', '??', '{2}', '{0}', '{0,2}', '{2,3}?', '{3,}'];

const ASSERTIONS = {
  none: { marks: [], looks: [] },
  anchors: { marks: ['^', '$'], looks: [] },
  lookaheads: { marks: ['^', '$'], looks: ['=', '!'] },
  all: { marks: ['^', '$', '\\b', '\\B'], looks: ['=', '!', '<=', '<!'] },
};

export function regexes(kinds: keyof typeof ASSERTIONS, unicode: boolean): fc.Arbitrary<string> {
  const { marks, looks } = ASSERTIONS[kinds];
  const atom = fc.constantFrom(
    'a',
    'b',
    'a',
    'b',
    ...BMP_ATOMS,
    ...WIDE_ATOMS,
    ...(unicode ? UNICODE_ATOMS : []),
  );
  const leaf = marks.length > 0 ? fc.oneof(atom, atom, fc.constantFrom(...marks)) : atom;
  const quantifier = fc.constantFrom(...QUANTIFIERS);
  const regex = (depth: number): fc.Arbitrary<string> => {
    if (depth === 0) return leaf;
    const inner = regex(depth - 1);
    const look = fc.tuple(fc.constantFrom('', ...looks), inner);
    return fc.oneof(
      leaf,
      fc.array(inner, { minLength: 2, maxLength: 3 }).map((items) => items.join('')),
      fc.tuple(inner, inner).map(([a, b]) => `(${a}|${b})`),
      fc.tuple(inner, quantifier).map(([item, count]) => `(?:${item})${count}`),
      fc.tuple(atom, quantifier).map((parts) => parts.join('')),
      look.map(([kind, item]) => `(?${kind || ':'}${item})`),
    );
  };
  return fc
    .array(fc.array(regex(3), { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 2 })
    .map((options) => options.map((items) => items.join('')).join('|'));
}

/** Every text of up to `length` characters. */
export function allTexts(alphabet: string, length: number): string[] {
  if (length === 0) return [''];
  return [
    '',
    ...allTexts(alphabet, length - 1).flatMap((text) => Array.from(alphabet, (char) => char + text)),
  ];
}

/** The host's verdict. V8 also tries an empty match between the halves of a pair, which the standard does not. */
export function hostVerdict(
  source: string,
  flags: string,
  match: 'whole' | 'anywhere',
): (text: string) => boolean {
  const regex = new RegExp(match === 'whole' ? `(?:${source})(?![^])` : `[^]*?(?:${source})`, `${flags}y`);
  return (text) => {
    regex.lastIndex = 0;
    return regex.test(text);
  };
}
