import type { Activation, KvCache, Operation, Program } from '../program.ts';
import type { Tensor } from '../weights/tensor.ts';
import { inputsOf, outputsOf } from './planning/dataflow.ts';

/** The sample's tokens and logits are the first of the vocabulary. */
export const SAMPLE_VOCABULARY = 512;

/**
 * A small program of a model's own weights. Of the branches of its layers, it has only those that bring an
 * operation, a shape or a tensor type that no earlier one has.
 */
export function sampleProgram(program: Program): Program {
  const body: Operation[] = [];
  const seen = new Set<string>();
  const stored = new Set<KvCache>();
  let last: Activation | undefined;
  // Carries the stream past the branches that are left out.
  function bridgeTo(output: Activation): void {
    if (last && last !== output) body.push({ kind: 'scale', input: last, factor: 1, output });
  }

  let input = program.hidden;
  for (const branch of branchesOf(program)) {
    const [output] = outputsOf(branch[branch.length - 1]);
    const attends = branch.filter((operation) => operation.kind === 'attend');
    const canRun = attends.every(({ store, cache }) => store || stored.has(cache));
    if (canRun && branch.some((operation) => !seen.has(signatureOf(operation)))) {
      bridgeTo(input);
      body.push(...branch);
      for (const operation of branch) seen.add(signatureOf(operation));
      for (const { cache } of attends) stored.add(cache);
      last = output;
    }
    input = output;
  }
  bridgeTo(program.hidden);

  const logits = { width: Math.min(SAMPLE_VOCABULARY, program.logits.width) };
  const head: Operation[] = [];
  for (const operation of program.head) {
    if (operation.kind !== 'project') head.push(operation);
    else {
      const matrix = firstRows(operation.projections[0].matrix);
      head.push({ ...operation, projections: [{ matrix, output: logits }] });
      break;
    }
  }
  return {
    body: body.map((each) => (each.kind === 'embed' ? { ...each, table: firstRows(each.table) } : each)),
    hidden: program.hidden,
    head,
    logits,
  };
}

/** How many weights a token is multiplied by. */
export function weightCount({ body, head }: Program): number {
  return [...body, ...head]
    .flatMap((operation) => (operation.kind === 'project' ? operation.projections : []))
    .reduce((sum, { matrix }) => sum + matrix.rows * matrix.columns, 0);
}

const firstRows = (tensor: Tensor): Tensor => ({
  name: tensor.name,
  type: tensor.type,
  rows: Math.min(SAMPLE_VOCABULARY, tensor.rows),
  columns: tensor.columns,
  readRows: (firstRow, endRow) => tensor.readRows(firstRow, endRow),
});

/** Cuts the body after each sum that is all that later operations need, apart from what the first branch made. */
function branchesOf({ body, hidden }: Program): Operation[][] {
  const lastReads = new Map(body.flatMap((each, index) => inputsOf(each).map((input) => [input, index])));
  const branches: Operation[][] = [];
  let start = 0;
  body.forEach((operation, index) => {
    const isSum = operation.kind === 'add' && operation.output.width === hidden.width;
    const leavesMore = (): boolean =>
      body
        .slice(start - 1, index)
        .flatMap(outputsOf)
        .some((output) => (lastReads.get(output) ?? 0) > index);
    if (index < body.length - 1 && (!isSum || (start > 0 && leavesMore()))) return;
    branches.push(body.slice(start, index + 1));
    start = index + 1;
  });
  return branches;
}

function signatureOf(operation: Operation): string {
  const facts: unknown[] = [operation.kind, inputsOf(operation), outputsOf(operation)];
  if (operation.kind === 'project') facts.push(operation.projections.map(({ matrix }) => matrix.type));
  if (operation.kind === 'attend') facts.push(operation.cache, operation.window, !operation.queries.rope);
  return JSON.stringify(facts);
}
