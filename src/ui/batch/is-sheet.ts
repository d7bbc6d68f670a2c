/** A spreadsheet's own format counts too, so that its refusal says to save it as CSV. */
export function isSheet({ name, type }: File): boolean {
  return type === 'text/csv' || /\.(csv|tsv|jsonl|ndjson|xlsx?|ods|numbers)$/i.test(name);
}
