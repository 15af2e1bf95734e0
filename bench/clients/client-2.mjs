import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { opener } from "./official.mjs";

export const open = opener(Client, StreamableHTTPClientTransport);
