// MCP's own shapes. Each keeps the members that are not named here.
import type { Issue } from "./error.ts";

/** An object that may have more members than its type names. */
export interface Open {
  [other: string]: unknown;
}

/** A tool, as its server lists it. */
export interface Tool extends Open {
  name: string;
  title?: string;
  description?: string;
  inputSchema: Open;
  outputSchema?: Open;
  annotations?: Open & { readOnlyHint?: boolean; destructiveHint?: boolean; idempotentHint?: boolean };
}

/** A piece of a result: `text`, `image`, `audio`, `resource_link`, `resource`, or something newer. */
export interface ContentBlock extends Open {
  type: string;
  text?: string;
  /** An image or a sound, in base64. */
  data?: string;
  mimeType?: string;
  uri?: string;
}

/** What a tool returned. Integers past 2^53 are `bigint`s. */
export interface ToolResult<Data = unknown> extends Open {
  /** `structuredContent`, or else the text parsed as JSON where it is JSON. */
  data: Data;
  /** The text blocks, joined by newlines. */
  text: string;
  /** Every content block. */
  content: ContentBlock[];
  /** How `data` differs from the tool's `outputSchema`, if it does and the tools were listed. */
  issues?: Issue[];
  /** Set if Exayard cut the result short. */
  truncated?: true;
  /** Exayard's advice on getting the rest. */
  hint?: string;
}

/** The tools of a server, as `npx endue-client types` writes them. */
export type Catalog<Tools> = { [Name in keyof Tools]: { input: unknown; output: unknown } };

/** The catalog of a server that has no generated types. */
export type AnyTools = Record<string, { input: object; output: unknown }>;

/** A prompt, as its server lists it. */
export interface Prompt extends Open {
  name: string;
  description?: string;
  arguments?: Array<Open & { name: string; description?: string; required?: boolean }>;
}

/** A prompt with its arguments filled in. */
export interface PromptResult extends Open {
  messages: Array<{ role: string; content: ContentBlock }>;
}

/** A resource, as its server lists it. */
export interface Resource extends Open {
  uri: string;
  name: string;
  mimeType?: string;
}

/** A family of resources. */
export interface ResourceTemplate extends Open {
  uriTemplate: string;
  name: string;
}

/** What a resource holds: `text`, or a `blob` in base64. */
export interface ResourceResult extends Open {
  contents: Array<Open & { uri: string; mimeType?: string; text?: string; blob?: string }>;
}

/** An argument of a prompt or a resource template, as far as it has been typed. */
export interface CompletionRequest {
  ref: { type: "ref/prompt"; name: string } | { type: "ref/resource"; uri: string };
  argument: { name: string; value: string };
  context?: { arguments?: Record<string, string> };
}

/** Suggestions for an argument. */
export interface Completion extends Open {
  values: string[];
  total?: number;
  hasMore?: boolean;
}

/** How far a call has come. */
export interface Progress extends Open {
  progress: number;
  total?: number;
  message?: string;
}

/** Something that the server announces, such as `notifications/tools/list_changed`. */
export interface Notification {
  method: string;
  params?: Open;
}

/** A server's question to the person: a form, or an http or https link to open with their consent. */
export interface ElicitRequest extends Open {
  mode?: "form" | "url";
  message: string;
  requestedSchema?: Open;
  url?: string;
}

/** The person's answer. Fields that `content` leaves out get the form's defaults. */
export interface ElicitAnswer {
  action: "accept" | "decline" | "cancel";
  content?: Record<string, unknown>;
}

/** What a handshake agreed. It is plain JSON and holds no credential, but may hold a session id. */
export interface Snapshot extends Open {
  /** The revision in use. */
  protocol: string;
  /** What the server can do. */
  capabilities: Open;
  /** What it calls itself. */
  serverInfo?: Open & { name: string; version: string };
  /** Its advice on using it. */
  instructions?: string;
}

/** Something that the client did or saw, at the time `at`. */
export type TraceEvent = { at: number } & (
  | {
      type: "request";
      exchange: number;
      method: string;
      url: string;
      headers: Record<string, string>;
      message?: Open;
    }
  | {
      type: "response";
      exchange: number;
      elapsedMs: number;
      status?: number;
      headers?: Record<string, string>;
      error?: string;
    }
  | { type: "message"; message: Open }
  | { type: "wait"; reason: "pacing" | "retry_after"; waitMs: number }
  | { type: "retry"; reason: string; waitMs: number }
  | { type: "dropped_tool"; name: string; reason: string }
);
