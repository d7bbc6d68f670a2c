import { bridle } from './bridle.ts';
import { serve } from './serve.ts';

await serve(bridle);
