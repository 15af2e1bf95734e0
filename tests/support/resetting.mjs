import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer as createHttp } from "node:http";
import { createSecureServer as createHttp2 } from "node:http2";
import { createServer as createHttps } from "node:https";
import { connect, createServer } from "node:net";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { selfSigned } from "./certificate.mjs";

const SERVERS = {
  http: createHttp,
  https: (handle) => createHttps(selfSigned(), handle),
  h2: (handle) => createHttp2(selfSigned(), handle),
};
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/**
 * An MCP server whose tool `pay` runs and then, the first time, resets every connection in place of its reply.
 * It also serves the files in `folder`, and `relay` at `/relay`. `intercept` may answer an MCP request first.
 */
export async function resetting(t, { protocol = "http", folder, relay, intercept, beforeReset } = {}) {
  const [log, sockets] = [[], new Set()];
  const runs = (tool) => log.filter((request) => request.tool === tool && request.ran).length;
  const reset = () => sockets.forEach((socket) => socket.resetAndDestroy());

  function answerMcp(request, body, response) {
    const { id, method, params } = body ? JSON.parse(body) : {};
    const entry = { method, tool: params?.name, isStreamed: !request.headers["content-length"], ran: false };
    log.push(entry);
    const status = intercept?.(entry);
    if (status === "reset") return reset();
    if (status || id === undefined) return response.writeHead(status || 202).end();
    entry.ran = true;
    if (entry.tool === "pay" && runs("pay") === 1) {
      if (!beforeReset) return reset();
      beforeReset();
    }
    const result =
      method === "initialize"
        ? { protocolVersion: "2025-06-18", capabilities: {} }
        : { content: [{ type: "text", text: "paid" }] };
    response
      .writeHead(200, { "content-type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, result }));
  }

  async function answer(request, response) {
    const body = await text(request);
    if (request.url === "/mcp") return answerMcp(request, body, response);
    if (request.url === "/relay" && request.method === "POST") {
      const headers = Object.entries(request.headers).filter(([name]) => !name.startsWith(":"));
      const reply = await relay(new Request(`${origin}/relay`, { method: "POST", headers, body }));
      return response.writeHead(reply.status, Object.fromEntries(reply.headers)).end(await reply.bytes());
    }
    const file = await readFile(join(folder ?? "", request.url));
    response.writeHead(200, { "content-type": TYPES[extname(request.url)] }).end(file);
  }

  const server = SERVERS[protocol]((request, response) =>
    answer(request, response).catch(() => response.writeHead(404).end()),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  // TLS takes a socket over, so the resets come from a plain link in front.
  const link = createServer((outer) => {
    const inner = connect(server.address().port, "127.0.0.1");
    sockets.add(outer);
    outer.pipe(inner).pipe(outer);
    for (const socket of [outer, inner])
      socket
        .on("error", () => {})
        .on("close", () => [sockets.delete(outer), outer.destroy(), inner.destroy()]);
  });
  await once(link.listen(0, "127.0.0.1"), "listening");
  const origin = `${protocol === "http" ? "http" : "https"}://127.0.0.1:${link.address().port}`;
  const close = () => [link.close(), server.close(), sockets.forEach((socket) => socket.destroy())];
  t.after(close);
  return { origin, url: `${origin}/mcp`, log, runs, reset, close };
}
