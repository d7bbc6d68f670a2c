import type { Example } from './example.ts';

export const sql: Example = {
  title: 'SQL',
  about: 'Queries over one given table',
  constraint: {
    kind: 'gbnf',
    source: `# Only a SELECT, and only on books(title, author, year, price).
root      ::= "SELECT " columns " FROM books" where? order? ";"

columns   ::= "*" | "COUNT(*)" | column (", " column){0,3}
where     ::= " WHERE " condition (" AND " condition){0,2}
order     ::= " ORDER BY " column (" ASC" | " DESC")?

# Text is compared with text, and numbers with numbers.
condition ::= textual " = " text | numeric " " compare " " number
compare   ::= "=" | "<" | ">" | "<=" | ">="

column    ::= textual | numeric
textual   ::= "title" | "author"
numeric   ::= "year" | "price"
text      ::= "'" [A-Za-z .]{1,30} "'"
number    ::= [0-9]{1,4}
`,
  },
  prompt:
    'Table: books(title, author, year, price)\nWrite a SQL query that finds the books whose author is Jane Austen.',
  matches: ["SELECT title, year FROM books WHERE author = 'Jane Austen' ORDER BY year;"],
  fails: ['SELECT isbn FROM books;', 'DROP TABLE books;'],
};
