import type { Outline } from '../../grammar/explain/types.ts';
import type { RuleSet } from '../../grammar/ir/rule-set.ts';
import { compiled } from '../check/compiled.ts';
import type { Constraint } from '../constraint.ts';
import { readDocument } from '../read-document.ts';
import type { Calling } from './tools-reply.ts';

/** Loads only the code that the kind needs, and none of it for the first screen. */
export async function loadOutline(constraint: Constraint): Promise<Outline> {
  const { kind, source, writesYaml } = constraint;
  const { ruleSet } = await compiled(constraint);
  switch (kind) {
    case 'gbnf':
      return (await import('../../grammar/explain/gbnf-outline.ts')).gbnfOutline(ruleSet);
    case 'lark':
      return (await import('../../grammar/explain/lark-outline.ts')).larkOutline(source);
    case 'regex':
      return new (await import('../../grammar/explain/regex-outline.ts')).RegexOutline(source);
    case 'schema': {
      const { json, spanOf } = await readDocument(kind, source);
      const { schemaOutline } = await import('../../grammar/explain/schema/schema-outline.ts');
      const yaml = writesYaml ? await import('../../grammar/explain/schema/yaml-trail.ts') : undefined;
      return schemaOutline(json, spanOf, yaml?.yamlTrail);
    }
    case 'tools':
      return (await (await import('./tools-reply.ts')).toolsReply(constraint, { choice: 'required' }))
        .outline;
  }
}

/** What holds a model's reply. For tools that is wider than what test strings are held to. */
export async function loadReply(
  constraint: Constraint,
  calling: Calling,
): Promise<{ ruleSet: RuleSet; outline: Outline }> {
  const { ruleSet } = await compiled(constraint);
  if (constraint.kind === 'tools') return (await import('./tools-reply.ts')).toolsReply(constraint, calling);
  return { ruleSet, outline: await loadOutline(constraint) };
}
