export { type Client, connect } from "./client.ts";
export type * from "./endue-types.ts";
export { Endue, type EndueOptions } from "./endue.ts";
export { type Issue, McpError, type McpErrorCode } from "./error.ts";
export { Exayard, type ExayardOptions } from "./exayard.ts";
export type { Checkpoint, InboxWatch, List, WatchOptions } from "./lists.ts";
export type * from "./options.ts";
export type * from "./protocol.ts";
