import * as v from 'valibot';
import { parseChooseRequest } from '../../request/parse/parse-choose.ts';
import { parseRequest } from '../../request/parse/parse-request.ts';
import type { GenerateRequest } from '../../request/request.ts';
import { aBoolean, aString, openObject, validate } from '../../request/validate.ts';
import { field, invalidRequest, words } from '../../request/wording.ts';
import { answerShapeOf, CHOICE_SHAPE, type AnswerShape } from './answer-shape.ts';
import type { BatchRequest, Row } from './batch.ts';
import { cellText } from './columns.ts';
import { Template } from './template.ts';

const ownFields = openObject({ source: v.nullish(aString), calibrate: v.nullish(aBoolean) });

/** A batch's request, checked against the columns. It needs no model, so faults are found before one loads. */
export class BatchPlan {
  readonly shape: AnswerShape;
  readonly choices: BatchRequest['choices'];
  readonly calibrates: boolean;
  readonly isConstrained: boolean;
  readonly #shared: GenerateRequest;
  /** One for the prompt, or for each message. */
  readonly #templates: Template[];
  readonly #source: Pick<Template, 'fill'>;
  /** Those that the prompt names. */
  readonly columns: readonly string[];

  constructor(request: BatchRequest, columns: readonly string[]) {
    validate(ownFields, request);
    const { choices, calibrate, source, ...shared } = request;
    const { constraint, tools, completion } = parseRequest(shared).request;
    if (completion)
      throw invalidRequest(words`A batch takes a prompt or messages, not ${field('completion')}.`);
    if (calibrate && !choices) throw invalidRequest(words`${field('calibrate')} needs ${field('choices')}.`);
    if (choices && (constraint || tools.tools.length > 0)) {
      throw invalidRequest(words`Give ${field('choices')} with no other constraint, and with no tools.`);
    }
    if (choices) parseChooseRequest({ ...shared, choices });
    this.shape = choices ? CHOICE_SHAPE : answerShapeOf(constraint, tools);
    this.choices = choices ?? undefined;
    this.calibrates = calibrate ?? false;
    this.isConstrained = Boolean(choices ?? constraint) || tools.tools.length > 0;
    this.#shared = shared;

    const messages = shared.messages ?? [{ role: 'user', content: shared.prompt ?? '' }];
    this.#templates = messages.map(({ content }) => new Template(content ?? '', columns));
    this.columns = [...new Set(this.#templates.flatMap((template) => template.columns))];
    if (this.columns.length === 0) {
      throw invalidRequest(
        `The prompt names no column, so every row would get the same answer. Put one in braces, as in {${columns[0]}}.`,
      );
    }
    const asked = this.#templates[messages.findLastIndex(({ role }) => role === 'user')]?.columns ?? [];
    const quoted = asked.length > 0 ? asked : this.columns;
    this.#source =
      source == null ? { fill: (textOf) => quoted.map(textOf).join('\n') } : new Template(source, columns);
    if (source != null && !this.shape.hasQuotes) {
      throw invalidRequest(words`${field('source')} needs a schema with a string that has "x-quote": true.`);
    }
  }

  /** A request like those of the rows, in which each cell is its column's name. */
  get sampleRequest(): GenerateRequest {
    return this.#filled((column) => column);
  }

  /** The request that a row makes, less `choices`. Throws if the row has nothing to fill it with. */
  requestFor(row: Row): GenerateRequest {
    const textOf = (column: string): string => {
      if (!Object.hasOwn(row, column)) throw invalidRequest(`This row has no "${column}".`);
      return cellText(row[column]);
    };
    // Asked about nothing, a model invents an answer.
    if (this.columns.every((column) => textOf(column).trim() === '')) {
      throw invalidRequest(
        `This row has nothing in ${this.columns.map((name) => `"${name}"`).join(' or ')}.`,
      );
    }
    return this.#filled(textOf);
  }

  #filled(textOf: (column: string) => string): GenerateRequest {
    const texts = this.#templates.map((template) => template.fill(textOf));
    const messages = this.#shared.messages?.map((message, index) => ({ ...message, content: texts[index] }));
    return {
      ...this.#shared,
      ...(messages ? { messages } : { prompt: texts[0] }),
      ...(this.shape.hasQuotes && { source: this.#source.fill(textOf) }),
    };
  }
}
