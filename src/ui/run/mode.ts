/** Whether Run asks the prompt once, or once for each row of a file. */
export const MODES = { prompt: { name: 'Single' }, batch: { name: 'Batch' } };

export type Mode = keyof typeof MODES;
