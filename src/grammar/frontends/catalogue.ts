import type { Finding } from '../ir/diagnostic.ts';
import type { Span } from '../ir/expression.ts';

type Messages = Record<string, (...details: never[]) => string>;

/** Makes findings from a front end's messages, each of which is a function of its details. */
export function findingsOf<All extends Messages>(
  messages: All,
  errors: Messages,
  warnings: Messages,
): <Code extends keyof All & string>(code: Code, span: Span, ...details: Parameters<All[Code]>) => Finding {
  return (code, span, ...details) => {
    const severity = code in errors ? 'error' : code in warnings ? 'warning' : 'info';
    return { severity, code, message: messages[code](...details), span };
  };
}
