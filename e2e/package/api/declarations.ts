import { join } from 'node:path';
import ts from 'typescript';

const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });

/** For each entry its exported names, and then every declaration that they are made of. */
export function describeTypes(folder: string, entries: Record<string, string>) {
  const paths = Object.values(entries).map((path) => join(folder, path));
  const program = ts.createProgram(paths, {
    lib: ['lib.es5.d.ts'],
    types: [],
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  });
  const checker = program.getTypeChecker();
  const original = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;

  // The bundled files also hold internal types, which no export leads to.
  const reached = new Set<ts.Node>();
  function reach(symbol: ts.Symbol) {
    for (const declaration of original(symbol).declarations ?? []) {
      const statement = ts.findAncestor(declaration, ({ parent }) => parent && ts.isSourceFile(parent));
      if (statement?.getSourceFile().fileName.startsWith(join(folder, 'dist'))) reached.add(statement);
    }
  }
  function reachNamesIn(node: ts.Node) {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol) reach(symbol);
    node.forEachChild(reachNamesIn);
  }

  const sections: Record<string, string[]> = {};
  for (const [index, entry] of Object.keys(entries).entries()) {
    const file = program.getSourceFile(paths[index]);
    if (!file) throw new Error(`${paths[index]} is missing. Run "npm run build".`);
    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(file));
    exported.forEach(reach);
    sections[`Exports of ${entry}`] = exported
      .map((symbol) => [...new Set([symbol.name, original(symbol).name])].join(' = '))
      .sort();
  }

  /** A type that is worked out from a list stands for its names, whatever else the list holds. */
  function spell(statement: ts.Node) {
    if (ts.isTypeAliasDeclaration(statement) && ts.isIndexedAccessTypeNode(statement.type)) {
      const type = checker.getTypeAtLocation(statement.type);
      if (type.isUnion() && type.types.every((member) => member.isStringLiteral()))
        return `type ${statement.name.text} = ${type.types
          .map(({ value }) => `'${value}'`)
          .sort()
          .join(' | ')};`;
    }
    reachNamesIn(statement);
    return printer.printNode(ts.EmitHint.Unspecified, statement, statement.getSourceFile());
  }
  sections.Declarations = [];
  for (const statement of reached) sections.Declarations.push(spell(statement));
  // So that the bundler's choice of chunks and order makes no difference.
  sections.Declarations.sort();
  return sections;
}
