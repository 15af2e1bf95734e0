import type {
  ElicitAnswer,
  ElicitRequest,
  Notification,
  Progress,
  Snapshot,
  Tool,
  TraceEvent,
} from "./protocol.ts";

/** The part of `fetch` that the client uses. */
export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

/** A fixed key. Space around it and a leading "Bearer " are ignored. */
export interface ApiKeyAuth {
  /** The key. `undefined`, as from an unset environment variable, is an error. */
  apiKey: string | undefined;
  /** The header that carries it. By default `authorization`, as a bearer token. */
  header?: "authorization" | "x-api-key";
}

/** The server that a credential is asked about. */
export interface Server {
  /** Its MCP endpoint. */
  url: string;
  /** The connection's `fetch` option. */
  fetch?: Fetch | undefined;
  /** The connection's `relay` option. */
  relay?: string | undefined;
  /** Aborted if the call that needs the token ends first. */
  signal?: AbortSignal | undefined;
}

/** A server's refusal of a request's token. */
export interface Refusal {
  /** 401, or 403 for an OAuth token. */
  status: number;
  /** The `WWW-Authenticate` header. */
  challenge?: string;
  /** The token that was refused. Another call may have replaced it since. */
  token?: string;
  /** How often this request was refused before. */
  earlierRefusals: number;
}

/** A source of bearer tokens: an `Identity`, what `oauth()` returns, or your own. */
export interface Credential {
  /** Decides Endue's rate limit and the advice in errors. */
  readonly kind?: "oauth" | "did";
  /** The token for the next request, or `undefined` to send none. */
  token(server: Server): string | undefined | Promise<string | undefined>;
  /** Called after a 401. Unless it returns `false`, the request is sent once more. */
  onUnauthorized?(refusal: Refusal, server: Server): boolean | void | Promise<boolean | void>;
  /** Whether `text` holds a long-lived secret, in which case it is not sent to Endue. */
  isRevealedBy?(text: string): boolean;
}

/** A tool call that waits for approval. */
export interface ApprovalRequest {
  /** The tool's name. */
  name: string;
  /** The arguments that would be sent. */
  arguments: Record<string, unknown>;
  /** Whether it may destroy something. True unless the server says otherwise. */
  destructive: boolean;
  /** The tool, if the server lists it. */
  tool?: Tool;
}

/** Options for a connection. */
export interface ConnectOptions {
  /** How to sign in. */
  auth?: ApiKeyAuth | Credential | undefined;
  /** More headers for every request. Traces mask their values. */
  headers?: Record<string, string | undefined> | Headers | undefined;
  /** Replaces the global `fetch`. */
  fetch?: Fetch | undefined;
  /** Sends every request, sign-in included, through the relay at this address, such as `/relay`. */
  relay?: string | URL | undefined;
  /** Aborts the connecting, and not the calls that follow. */
  signal?: AbortSignal | undefined;
  /** How long the server may stay silent on a request. 90,000 by default. */
  timeoutMs?: number | undefined;
  /** The revision to open with. `auto` by default; Endue and Exayard use 2025-06-18. */
  protocol?: "auto" | "2025-03-26" | "2025-06-18" | "2025-11-25" | "2026-07-28" | undefined;
  /** A `snapshot()`, to skip the handshake. One that no longer holds is ignored. */
  resume?: Snapshot | null | undefined;
  /** The largest reply, or event in a stream. 32 MiB by default. */
  maxReplyBytes?: number | undefined;
  /** Paces requests to this limit. Endue's own is the default for Endue. */
  requestsPerMinute?: number | undefined;
  /** Whether to compare results with the `outputSchema` of listed tools. True by default. */
  checkOutput?: boolean | undefined;
  /** Asked before each tool call that is not read-only. Anything but `true` stops the call. */
  approve?: ((request: ApprovalRequest) => boolean | Promise<boolean>) | undefined;
  /** Answers the server's questions to the person. */
  onElicit?: ((request: ElicitRequest) => ElicitAnswer | Promise<ElicitAnswer>) | undefined;
  /** Told of each notification. It keeps a stream open until `close()`. */
  onNotification?: ((notification: Notification) => void) | undefined;
  /** Told of each request, response, message, wait and retry, with secrets masked. */
  onTrace?: ((event: TraceEvent) => void) | undefined;
}

/** An option for whatever calls a tool. */
export interface SendOptions {
  /**
   * Awaited just before the call leaves, after any wait for the rate limit, and again if the call is
   * sent again, as after a 429. Until then nothing has run. If it throws, the call is not sent.
   */
  onSending?: (() => unknown) | undefined;
}

/** Options for one call. */
export interface CallOptions extends SendOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Replaces the connection's timeout. Progress restarts it, up to ten times over. */
  timeoutMs?: number | undefined;
  /** Told of the server's progress. */
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Options for something that is polled until it ends. */
export interface WaitOptions<Result> {
  /** Ends the wait. The run itself goes on. */
  signal?: AbortSignal | undefined;
  /** The longest to wait in all. By default there is no limit. */
  timeoutMs?: number | undefined;
  /** Given the first result, and each one whose status is new. */
  onStatus?: ((result: Result) => void) | undefined;
}
