import { createEngine } from 'bridle';
import { Grammar } from 'bridle/grammar';

const output = document.querySelector('output');
const grammar = 'root ::= "It is " ("London" | "Paris" | "Rome") "."';

try {
  const engine = await createEngine({
    model: 'HuggingFaceTB/SmolLM2-135M-Instruct',
    // `?hub=URL` takes the model from a host of your own.
    hub: new URLSearchParams(location.search).get('hub') ?? undefined,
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
