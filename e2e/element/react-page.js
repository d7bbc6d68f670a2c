import { createElement as h, StrictMode, useState } from 'react';
import { createRoot } from 'react-dom/client';

const SCHEMA = { type: 'boolean' };

function Page() {
  const [regex, setRegex] = useState('');
  const [problems, setProblems] = useState([]);
  const [isShown, setShown] = useState(true);
  if (!isShown) return null;
  return h(
    'div',
    null,
    h('button', { onClick: () => setShown(false) }, 'Hide'),
    h('output', null, `${regex} has ${problems.length} problems`),
    h('bridle-editor', {
      regex,
      onChange: (event) => setRegex(event.target.value),
      ondiagnostics: (event) => setProblems(event.detail),
    }),
    h('bridle-playground', regex ? { regex } : { schema: SCHEMA }),
  );
}

createRoot(document.querySelector('#root')).render(h(StrictMode, null, h(Page)));
