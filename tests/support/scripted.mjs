import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "endue-client";

/** Waits until `condition` holds. */
export async function until(condition) {
  for (let tries = 0; !(await condition()); tries++) {
    if (tries > 2000) throw new Error(`Never true: ${condition}`);
    await sleep(10);
  }
}

/** The error with which a promise rejects. */
export const failure = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a failure, and got ${JSON.stringify(value)}`)),
    (error) => error,
  );

export const text = (text) => ({ content: [{ type: "text", text }] });

/**
 * An MCP server on loopback, closed with the test. `script` has a handler for each JSON-RPC method, or
 * for GET and DELETE. A handler returns a result, or writes the response itself.
 */
export async function scripted(t, script = {}) {
  const log = [];
  const handlers = {
    initialize: () => ({
      protocolVersion: "2025-11-25",
      capabilities: {},
      serverInfo: { name: "s", version: "1" },
    }),
    ...script,
  };
  const server = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    const message = body.startsWith("{") ? JSON.parse(body) : {};
    const name = message.method ?? request.method;
    const exchange = {
      ...message,
      name,
      body,
      url: request.url,
      headers: request.headers,
      response,
      isClosed: false,
    };
    exchange.nth = log.filter((earlier) => earlier.name === name).length;
    exchange.send = (status, body = "", headers = {}) =>
      void response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
    exchange.fail = (code, status = 200, data = undefined) =>
      exchange.send(status, { jsonrpc: "2.0", id: message.id, error: { code, message: "No", data } });
    exchange.stream = (text = "") => {
      if (!response.headersSent)
        response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
      response.write(
        typeof text === "string" ? text : `data: ${JSON.stringify({ jsonrpc: "2.0", ...text })}\n\n`,
      );
    };
    exchange.drop = () => void request.socket.destroy();
    response.on("close", () => (exchange.isClosed = true));
    log.push(exchange);

    const handler = handlers[name];
    if (!handler)
      return message.method && "id" in message ? exchange.fail(-32601) : exchange.send(body ? 202 : 405);
    const result = await handler(exchange);
    if (result)
      exchange.send(200, { jsonrpc: "2.0", id: message.id, result }, { "content-type": "application/json" });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const clients = [];
  t.after(async () => {
    await Promise.all(clients.map((client) => client.close()));
    server.close().closeAllConnections();
  });
  const url = `http://127.0.0.1:${server.address().port}/mcp`;
  return {
    url,
    log,
    named: (name) => log.filter((exchange) => exchange.name === name),
    async connect(options) {
      clients.push(await connect(url, options));
      return clients.at(-1);
    },
  };
}

/** A script's `initialize` that gives a new session each time. */
export function withSession({ response, nth }) {
  response.setHeader("mcp-session-id", `session-${nth}`);
  return { protocolVersion: "2025-11-25", capabilities: {} };
}

/** A script's `server/discover` for a server of 2026-07-28. */
export const modern = { "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities: {} }) };
