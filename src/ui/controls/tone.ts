export type Tone = 'ok' | 'error' | 'warning' | 'info' | 'idle' | 'busy';
