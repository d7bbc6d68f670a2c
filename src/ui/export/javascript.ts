/** What `String.raw` cannot hold, or what would not survive being copied. */
const UNFIT_FOR_RAW = /`|\$\{|\\$|[^\P{C}\n\t]|[\u2028\u2029]/u;

/** Source code that evaluates to the given JSON data. */
export function literal(value: unknown, indent = ''): string {
  if (typeof value === 'string') return stringLiteral(value);
  if (typeof value === 'bigint') return `${value}n`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? '[]' : '{}';
  const items = Array.isArray(value)
    ? value.map((item) => literal(item, inner))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => `${keyLiteral(key)}: ${literal(item, inner)}`);
  const line = items.join(', ');
  if (line.length < 60 && !line.includes('\n'))
    return open === '[' || !line ? open + line + close : `{ ${line} }`;
  return `${open}\n${items.map((item) => `${inner}${item},\n`).join('')}${indent}${close}`;
}

/** A grammar stays readable where it can, with its own lines and backslashes. */
function stringLiteral(text: string): string {
  if (!/[\n"\\]/.test(text) || UNFIT_FOR_RAW.test(text)) return JSON.stringify(text);
  return `${text.includes('\\') ? 'String.raw' : ''}\`${text}\``;
}

function keyLiteral(key: string): string {
  // Written any other way, this key would set the object's prototype.
  if (key === '__proto__') return '["__proto__"]';
  return /^[a-z_$][\w$]*$/i.test(key) ? key : JSON.stringify(key);
}
