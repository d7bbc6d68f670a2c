import { createEngine } from 'bridle';
import 'bridle/element';
import { Grammar } from 'bridle/grammar';

const output = document.querySelector('output');
const grammar = 'root ::= "It is " ("London" | "Paris" | "Rome") "."';
document.querySelector('bridle-editor').grammar = grammar;

try {
  const engine = await createEngine({
    model: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    // `?model=`, `?hub=` and `?device=` try another model, host or device.
    ...Object.fromEntries(new URLSearchParams(location.search)),
  });
  const { text } = await engine.generate({
    prompt: 'Which city is the capital of France?',
    grammar,
    temperature: 0,
  });
  output.value = `${text} (fits the grammar: ${Grammar.fromGbnf(grammar).accepts(text)})`;
  await engine.dispose();
} catch (error) {
  output.value = `${error.code}: ${error.message}`;
}
