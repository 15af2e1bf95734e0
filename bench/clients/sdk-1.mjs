import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { opener } from "./official.mjs";

export const open = opener(Client, StreamableHTTPClientTransport);
