const EXPONENT = '[eE][+-]?[0-9]+';
const DECIMAL = String.raw`(?:[0-9]+\.[0-9]*|\.[0-9]+)`;
const FLOAT = `(?:${DECIMAL}(?:${EXPONENT})?|[0-9]+${EXPONENT})`;
const NUMBER = `(?:[0-9]+|${DECIMAL})(?:${EXPONENT})?`;

/** The regexes of the terminals that `%import common` offers. */
export const COMMON = new Map(
  Object.entries({
    DIGIT: '[0-9]',
    HEXDIGIT: '[[:xdigit:]]',
    INT: '[0-9]+',
    SIGNED_INT: '[+-]?[0-9]+',
    DECIMAL,
    _EXP: EXPONENT,
    FLOAT,
    SIGNED_FLOAT: `[+-]?${FLOAT}`,
    NUMBER,
    SIGNED_NUMBER: `[+-]?${NUMBER}`,
    ESCAPED_STRING: String.raw`"(?:\\.|[^"\\])*"`,
    LCASE_LETTER: '[a-z]',
    UCASE_LETTER: '[A-Z]',
    LETTER: '[[:alpha:]]',
    WORD: '[[:alpha:]]+',
    CNAME: '[[:alpha:]_][[:word:]]*',
    WS_INLINE: '[[:blank:]]+',
    WS: '[ \t\n\r\f]+',
    CR: '\r',
    LF: '\n',
    NEWLINE: '(?:\r?\n)+',
    SH_COMMENT: '#.*',
    CPP_COMMENT: '//.*',
    C_COMMENT: String.raw`/\*(?:[^*]|\*+[^*/])*\*+/`,
    SQL_COMMENT: '--.*',
  }),
);
