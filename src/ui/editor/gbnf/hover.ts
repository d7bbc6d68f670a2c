import { hoverTooltip } from '@codemirror/view';
import { describeAt } from '../../../grammar/frontends/gbnf/editing/describe.ts';
import { quotedText } from '../quoted-text.ts';
import { LONGEST_UNASKED, sourceIndexOf } from './source-index-of.ts';

export const gbnfHover = hoverTooltip(
  ({ state }, pos, side) => {
    if (state.doc.length > LONGEST_UNASKED) return null;
    const description = describeAt(sourceIndexOf(state), side < 0 ? pos - 1 : pos);
    if (!description) return null;
    const { span, text, definition } = description;
    const dom = Object.assign(document.createElement('div'), { className: 'cm-description' });
    if (definition) dom.append(Object.assign(document.createElement('pre'), { textContent: definition }));
    dom.append(quotedText(text));
    return { pos: span.from, end: span.to, above: true, create: () => ({ dom }) };
  },
  { hideOnChange: true },
);
