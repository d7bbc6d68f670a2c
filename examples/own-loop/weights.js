import { readFileSync } from 'node:fs';

/** The tensors of a bfloat16 safetensors file, as Float32Arrays by name. */
export function readWeights(path) {
  const file = readFileSync(path);
  const dataStart = 8 + file.readUInt32LE(0);
  const header = JSON.parse(file.toString('utf8', 8, dataStart));
  delete header.__metadata__;

  const weights = {};
  for (const [name, tensor] of Object.entries(header)) {
    const [from, to] = tensor.data_offsets;
    const halves = new Uint16Array(file.buffer, file.byteOffset + dataStart + from, (to - from) / 2);
    const bits = new Uint32Array(halves.length);
    // A bfloat16 is the upper half of a float32.
    for (let i = 0; i < bits.length; i++) bits[i] = halves[i] << 16;
    weights[name] = new Float32Array(bits.buffer);
  }
  return weights;
}
