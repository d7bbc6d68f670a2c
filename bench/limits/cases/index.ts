import type { Case } from '../case.ts';
import { gbnfCases } from './gbnf.ts';
import { ordinaryCases } from './ordinary.ts';
import { regexCases } from './regex.ts';
import { schemaCases } from './schema.ts';
import { toolCases } from './tools.ts';

export const CASES: Case[] = [...ordinaryCases, ...gbnfCases, ...regexCases, ...schemaCases, ...toolCases];
