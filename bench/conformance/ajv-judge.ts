import { Ajv, type AnySchema, type Options } from 'ajv';
import AjvDraft4 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { Ajv2019 } from 'ajv/dist/2019.js';
import { Ajv2020 } from 'ajv/dist/2020.js';

const OPTIONS: Options = {
  // Otherwise ajv finds a key such as "constructor" in every object.
  ownProperties: true,
  // Inlined in a loop, `contains` gives an empty array the verdict of the array before it.
  inlineRefs: false,
  strict: false,
  validateSchema: false,
  logger: false,
  code: { optimize: false },
};

function ajvFor(schema: AnySchema): Ajv {
  const draft = typeof schema === 'object' ? String(schema.$schema) : '';
  if (/draft-0[34]/.test(draft)) return new AjvDraft4(OPTIONS);
  if (/draft-0[67]/.test(draft)) return new Ajv(OPTIONS);
  return draft.includes('2019-09') ? new Ajv2019(OPTIONS) : new Ajv2020(OPTIONS);
}

/** Says what is wrong with a JSON text, in the schema's own draft. Undefined if ajv cannot compile the schema. */
export function ajvJudge(schemaText: string): ((text: string) => string | undefined) | undefined {
  const schema = JSON.parse(schemaText) as AnySchema;
  const ajv = ajvFor(schema);
  addFormats(ajv);
  try {
    const validate = ajv.compile(schema);
    return (text) => (validate(JSON.parse(text)) ? undefined : ajv.errorsText(validate.errors));
  } catch {
    return undefined;
  }
}
