import { writeFileSync } from 'node:fs';
import { describeApi, SNAPSHOT } from './describe.ts';

writeFileSync(SNAPSHOT, describeApi());
