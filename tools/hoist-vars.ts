import ts from 'typescript';

type Edit = [from: number, to: number, text: string];

/**
 * Turns each function's `var`s into one `let` at its top, which means the same. The minifier of webpack 5.114 inlines
 * a function into its caller without keeping their `var`s apart, and that breaks Svelte, which uses them throughout.
 */
export function hoistVars(code: string): string {
  const edits: Edit[] = [];

  function visit(node: ts.Node, names: Set<string> | undefined): void {
    if (ts.isFunctionLike(node) || ts.isClassStaticBlockDeclaration(node)) return visitScope(node);
    if (names && ts.isVariableDeclarationList(node) && !(node.flags & ts.NodeFlags.BlockScoped)) {
      for (const name of node.declarations.flatMap(namesOf)) names.add(name);
      const isLoopTarget = ts.isForInStatement(node.parent) || ts.isForOfStatement(node.parent);
      edits.push([node.getStart(), node.getStart() + 'var'.length, isLoopTarget ? '' : 'void (']);
      if (!isLoopTarget) edits.push([node.end, node.end, ')']);
    }
    node.forEachChild((child) => visit(child, names));
  }

  function visitScope(scope: ts.SignatureDeclaration | ts.ClassStaticBlockDeclaration): void {
    const names = new Set<string>();
    const firstEdit = edits.length;
    scope.forEachChild((child) => visit(child, names));
    if (!('body' in scope) || !scope.body || !ts.isBlock(scope.body)) return;

    // A `var` may repeat these names, and a `let` may not.
    const parameters = 'parameters' in scope ? scope.parameters : [];
    const declared = [...parameters, ...scope.body.statements.filter(ts.isFunctionDeclaration)];
    for (const name of declared.flatMap(namesOf)) names.delete(name);
    const { pos } = scope.body.statements;
    if (names.size > 0) edits.splice(firstEdit, 0, [pos, pos, `let ${[...names].join(', ')};`]);
  }

  visit(ts.createSourceFile('chunk.js', code, ts.ScriptTarget.Latest, true), undefined);

  let result = '';
  let copied = 0;
  for (const [from, to, text] of edits.sort(([a], [b]) => a - b)) {
    result += code.slice(copied, from) + text;
    copied = to;
  }
  return result + code.slice(copied);
}

function namesOf(node: ts.NamedDeclaration | ts.ArrayBindingElement): string[] {
  const name = ts.getNameOfDeclaration(node);
  if (name && ts.isIdentifier(name)) return [name.text];
  return name && 'elements' in name
    ? [...(name.elements as ts.NodeArray<ts.ArrayBindingElement>)].flatMap(namesOf)
    : [];
}
