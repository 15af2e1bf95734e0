import { randomUUID } from "node:crypto";
import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { createServer } from "@modelcontextprotocol/server-everything/dist/server/index.js";
import { serve } from "./serve.mjs";

/** Serves one MCP server for each session. `create` gives `{server, cleanup?}`. */
export function withSessions(Transport, create) {
  const sessions = new Map();
  async function fetch(request) {
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.transport.handleRequest(request) ?? new Response(null, { status: 404 });
    const { server, cleanup } = create();
    const transport = new Transport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, { transport, cleanup }),
      onsessionclosed: (id) => void (cleanup?.(id), sessions.delete(id)),
    });
    await server.connect(transport);
    return transport.handleRequest(request);
  }
  async function forgetAll() {
    for (const [id, { transport, cleanup }] of sessions) {
      cleanup?.(id);
      await transport.close();
    }
    sessions.clear();
  }
  return { fetch, sessions, forgetAll };
}

/** The official reference server. Its own launcher listens on every interface, and this on loopback. */
export async function startEverything() {
  const { fetch, forgetAll } = withSessions(WebStandardStreamableHTTPServerTransport, createServer);
  const { url, close } = await serve(fetch);
  return { url, close: () => forgetAll().then(close) };
}
