import { startEngine } from './start-engine.ts';

const before = process.memoryUsage.rss();
const start = await startEngine(JSON.parse(process.argv[2]));
console.log(JSON.stringify({ ...start, bytes: process.memoryUsage.rss() - before }));
