/** How the simulated services behave. Times are in milliseconds. */
export interface SandboxOptions {
  /** Seeds ids, tokens and nonces. Default 1. */
  seed?: number;
  /** Where Exayard and the OAuth server are. Every other origin is Endue. */
  origins?: { exayard?: string; oauth?: string };
  /** How long a quick agent takes. Default 0. */
  answerMs?: number;
  /** How long the slow agent takes. Default 65,000. */
  slowMs?: number;
  /** How long `invoke_agent` waits before it says `running`. Default 50,000. */
  holdMs?: number;
  /** When an approval is given by itself, or `null` for never. Default 15,000. */
  approvalMs?: number | null;
  /** How long a room's coordinator takes to answer. Default 1,500. */
  replyMs?: number;
  /** How long a piece of work takes. Default 12,000. */
  workMs?: number;
  /** The life of OAuth access tokens and DID tokens. Default one hour. */
  tokenMs?: number;
  /** Enforces the documented limits. Default true. */
  rateLimits?: boolean;
  /** Treats an unknown API key as a full one. Default true. */
  anyKey?: boolean;
  /** Turns off Endue's OAuth and DID sign-in, as they are on the live service today. */
  today?: boolean;
  /** Changes every assumed field name in Endue's results. */
  renamedFields?: boolean;
  /** Leaves out `structuredContent`. */
  textOnly?: boolean;
  /** Replies as an event stream. */
  sse?: boolean;
  /** What `read_output` counts. The default, `utf16`, can cut an emoji in half. */
  offsetUnit?: "utf16" | "codePoints" | "bytes";
  /** The form of `verification_method` that DID sign-in takes. Default `either`. */
  keyIdForm?: "full" | "fragment" | "either";
  /** Reports a tool's own limits as `isError` results, not as 429. */
  limitsAsToolErrors?: boolean;
  /** Has the authorization endpoint redirect at once, with no consent page. */
  skipConsent?: boolean;
  /** Allows pages on other origins. */
  cors?: boolean;
  /** Adds 5,000 outputs and a 900 KB table. */
  bulk?: boolean;
  /** Pads Exayard's catalog to this many tools. Default 12. */
  exayardTools?: number;
  /** Adds markup, script URLs, remote images and direction marks to all text. */
  hostile?: boolean;
}

/** Which requests to spoil, and how. With no `tool`, `rpc` or `path`, it matches every request. */
export interface Fault {
  tool?: string;
  /** A JSON-RPC method. */
  rpc?: string;
  path?: string;
  /** How many requests to spoil. Default 1. */
  times?: number;
  /** Answers with this HTTP status. */
  status?: number;
  /** Seconds, sent as `Retry-After` beside `status`. */
  retryAfter?: number;
  /** Drops the connection. */
  drop?: boolean;
  /** Answers with this as the tool's result. */
  result?: unknown;
  /** Answers with an `isError` result that has this text. */
  toolError?: string;
  /** Carries the request out before spoiling its reply. */
  afterRun?: boolean;
  /** Holds the reply this much longer. */
  delayMs?: number;
}

/** A request that the sandbox received. */
export interface Exchange {
  at: number;
  service: "endue" | "exayard" | "oauth";
  method: string;
  url: string;
  path: string;
  headers: Record<string, string>;
  /** The JSON-RPC method. */
  rpc: string | null;
  tool: string | null;
  arguments: Record<string, unknown> | null;
  /** `null` for a dropped connection. */
  status: number | null;
}

/** A run that its owner would have paid for. */
export interface Run {
  session_id: string;
  agent_id: string;
  input: string;
}

/** A `fetch` function that answers as Endue, Exayard and their OAuth server, with controls for tests. */
export interface Sandbox {
  (input: string | URL | Request, init?: RequestInit): Promise<Response>;
  /** Changes the given options. */
  configure(options: SandboxOptions): Promise<void>;
  /** The last 5,000 requests, oldest first. */
  requests(): Promise<Exchange[]>;
  /** Every run that an owner would have paid for. */
  runs(): Promise<Run[]>;
  /** Spoils the next requests that match. */
  inject(fault: Fault): Promise<void>;
  /** Gives every approval that a run waits for. */
  approve(): Promise<void>;
  /** Moves the sandbox's clock forward. Replies that are already being held keep their time. */
  advance(ms: number): Promise<void>;
  /** Ends all issued access tokens and DID tokens. */
  expireTokens(): Promise<void>;
  /** Mentions an identity, by default the demo one, in `room_general`. */
  mention(text: string, did?: string): Promise<void>;
  /** Lets a public key sign in. The sandbox assigns the DID or key id that is left out. */
  registerKey(key: {
    public_jwk: object;
    did?: string;
    key_id?: string;
  }): Promise<{ did: string; key_id: string }>;
  /** Lets the keys of a DID document sign in. */
  registerDocument(document: object): Promise<void>;
  /** Makes an OAuth client metadata document known, since the sandbox cannot fetch one. */
  registerClient(metadata: object): Promise<void>;
}
