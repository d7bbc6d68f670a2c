import type { Example } from './example.ts';

export const chess: Example = {
  title: 'Chess moves',
  about: 'Algebraic notation',
  constraint: {
    kind: 'gbnf',
    source: `# Three moves in algebraic notation. A grammar holds the model
# to the notation; it cannot know which moves are legal.
root   ::= "1. " turn " 2. " turn " 3. " turn
turn   ::= move " " move

move   ::= (pawn | piece | castle) [+#]?
pawn   ::= ([a-h] "x")? square ("=" [QRBN])?
piece  ::= [KQRBN] [a-h1-8]? "x"? square
castle ::= "O-O" "-O"?
square ::= [a-h] [1-8]
`,
  },
  prompt:
    'The Italian Game starts with e4 e5, then Nf3 Nc6, then Bc4 Bc5.\nWrite those moves as a numbered chess game.',
  matches: ['1. e4 d5 2. exd5 Qxd5 3. Nc3 Qe5+'],
  fails: ['1. e9 e5 2. Nf3 Nc6 3. Bb5 a6', '1. pawn to e4'],
};
