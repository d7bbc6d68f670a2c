/** A call that the assistant made earlier. One of a result's `toolCalls` will do as it is. */
export interface EarlierCall {
  id?: string;
  name: string;
  /** An object, or its JSON text. */
  arguments: unknown;
}

export interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  /** May be empty in an assistant message that has `toolCalls`. */
  content: string;
  /** Of an assistant message. */
  toolCalls?: readonly EarlierCall[];
  /** Of an assistant message. The template decides whether the model sees it again. */
  reasoning?: string;
  /** Of a tool message: the id of the call that it answers. Default: the first call not yet answered. */
  toolCallId?: string;
  /** Of a tool message: the tool's name. Default: that of the call that it answers. */
  name?: string;
}
