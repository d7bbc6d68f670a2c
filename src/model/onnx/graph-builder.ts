import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation as DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';

export interface Graph {
  model: Uint8Array;
  /** The weights stay outside the protobuf, which would copy them and cannot pass 2 GB. */
  externalData: { path: string; data: Uint8Array }[];
}

/** A number is an integer attribute. */
type Attributes = Record<string, number | { float: number }>;
/** A string names a length that varies between runs. */
type Shape = (number | string)[];

const VALUE_TYPES = { float32: DataType.FLOAT, int32: DataType.INT32 };

/** Writes an ONNX model. Values are known by their names, which the methods take and return. */
export class GraphBuilder {
  readonly #nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  readonly #initializers: MessageInitShape<typeof TensorProtoSchema>[] = [];
  readonly #inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  readonly #outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  readonly #externalData: Graph['externalData'] = [];

  input(name: string, type: keyof typeof VALUE_TYPES, shape: Shape): string {
    this.#inputs.push(valueInfo(name, VALUE_TYPES[type], shape));
    return name;
  }

  output(name: string, shape: Shape): string {
    this.#outputs.push(valueInfo(name, DataType.FLOAT, shape));
    return name;
  }

  weight(values: Float32Array | Uint8Array, shape: number[]): string {
    const name = `weight${this.#initializers.length}`;
    this.#initializers.push({
      name,
      dims: shape.map(BigInt),
      dataType: values instanceof Float32Array ? DataType.FLOAT : DataType.UINT8,
      dataLocation: DataLocation.EXTERNAL,
      externalData: [{ key: 'location', value: name }],
    });
    const data = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    this.#externalData.push({ path: name, data });
    return name;
  }

  integers(...values: number[]): string {
    const name = `integers${this.#initializers.length}`;
    const dims = [BigInt(values.length)];
    this.#initializers.push({ name, dims, dataType: DataType.INT64, int64Data: values.map(BigInt) });
    return name;
  }

  /** Adds an operator, named with its domain if it has one, and returns its first output. */
  node(operator: string, input: string[], attributes: Attributes = {}, moreOutputs: string[] = []): string {
    const name = `value${this.#nodes.length}`;
    const dot = operator.lastIndexOf('.');
    this.#nodes.push({
      domain: operator.slice(0, Math.max(dot, 0)),
      opType: operator.slice(dot + 1),
      input,
      output: [name, ...moreOutputs],
      attribute: Object.entries(attributes).map(attribute),
    });
    return name;
  }

  /** Makes `value` the graph's output `name`. */
  expose(value: string, name: string, shape: Shape): void {
    this.#nodes.push({ opType: 'Identity', input: [value], output: [this.output(name, shape)] });
  }

  finish(): Graph {
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      opsetImport: [
        { domain: '', version: 21n },
        { domain: 'com.microsoft', version: 1n },
      ],
      graph: {
        name: 'decoder',
        node: this.#nodes,
        initializer: this.#initializers,
        input: this.#inputs,
        output: this.#outputs,
      },
    });
    return { model: toBinary(ModelProtoSchema, model), externalData: this.#externalData };
  }
}

function attribute([name, value]: [string, Attributes[string]]): MessageInitShape<
  typeof AttributeProtoSchema
> {
  return typeof value === 'number'
    ? { name, type: AttributeType.INT, i: BigInt(value) }
    : { name, type: AttributeType.FLOAT, f: value.float };
}

function valueInfo(
  name: string,
  elemType: DataType,
  shape: Shape,
): MessageInitShape<typeof ValueInfoProtoSchema> {
  const dim = shape.map((length) => ({
    value:
      typeof length === 'string'
        ? { case: 'dimParam' as const, value: length }
        : { case: 'dimValue' as const, value: BigInt(length) },
  }));
  return { name, type: { value: { case: 'tensorType', value: { elemType, shape: { dim } } } } };
}
