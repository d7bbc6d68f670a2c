import { expose } from 'comlink';
import { checks } from '../src/ui/check/checks.ts';

expose(checks);
