// Run before the tests' stages start side by side, each of which would otherwise download and convert the model.
import { testModelGguf } from './test-model-gguf.ts';

await testModelGguf('Q8_0');
