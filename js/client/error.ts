/** The kind of a failure. */
export type McpErrorCode =
  | "invalid_input"
  | "unauthorized"
  | "forbidden"
  | "rate_limited"
  | "tool"
  | "rpc"
  | "http"
  | "network"
  | "timeout"
  | "too_large"
  | "invalid_response"
  | "closed"
  | "internal";

/** One way in which a value does not fit its schema. */
export interface Issue {
  /** Where, such as `items[2].name`. Empty for the value as a whole. */
  path: string;
  /** What is wrong, worded to follow the path. */
  message: string;
}

/** Every failure but an abort, which rejects with the signal's reason. */
export class McpError extends Error {
  /** The kind of failure. */
  declare readonly code: McpErrorCode;
  /** Whether a write may have run. Sending it again could do it twice. */
  declare readonly outcomeUnknown: boolean;
  /** The HTTP status. */
  declare readonly status?: number;
  /** The JSON-RPC error code. */
  declare readonly rpcCode?: number;
  /** How long the server asks you to wait. */
  declare readonly retryAfterMs?: number;
  /** What is wrong with the input. */
  declare readonly issues?: Issue[];
  /** What the server sent: a tool's result, a JSON-RPC error's `data`, or an HTTP error's JSON. */
  declare readonly result?: unknown;
  /** The Endue session in which the answer may yet appear. */
  declare readonly session_id?: string;

  constructor({ message, ...fields }: Pick<McpError, "code" | "message"> & Partial<McpError>) {
    super(message);
    Object.assign(this, { outcomeUnknown: false }, fields);
  }
}

McpError.prototype.name = "McpError";
