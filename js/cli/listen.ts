// Serves a function from Request to Response with Node's HTTP server, on loopback.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import type { ReadableStream as NodeStream } from "node:stream/web";

/** A rejection drops the connection. */
export type Handler = (request: Request) => Promise<Response>;

export interface Listener {
  port: number;
  close(): Promise<void>;
}

/** Port 0 takes any free one. */
export async function listen(port: number, handler: Handler): Promise<Listener> {
  const server = createServer((incoming, outgoing) => {
    answer(incoming, outgoing, handler).catch(() => outgoing.destroy());
  });
  // Browsers close an idle connection first, so a request never meets one that we are closing.
  server.keepAliveTimeout = 10 * 60_000;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(incoming: IncomingMessage, outgoing: ServerResponse, handler: Handler) {
  const gone = new AbortController();
  outgoing.once("close", () => outgoing.writableFinished || gone.abort());
  const request = toRequest(incoming, gone.signal);
  const response = await handler(request);

  for (const [name, value] of response.headers) outgoing.setHeader(name, value);
  outgoing.writeHead(response.status).flushHeaders();
  await pipeline(response.body ? Readable.fromWeb(response.body as NodeStream) : Readable.from([]), outgoing);
  // A request's signal follows ours only while the request is reachable, so it is used to the end.
  request.signal.throwIfAborted();
}

function toRequest(incoming: IncomingMessage, signal: AbortSignal): Request {
  const { method = "GET", url, headersDistinct, socket } = incoming;
  const headers = Object.entries(headersDistinct).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  const hasBody = method !== "GET" && method !== "HEAD";
  const body = hasBody ? bodyOf(incoming) : null;
  const init = { method, headers, body, signal, duplex: "half" };
  return new Request(`http://127.0.0.1:${socket.localPort}${url}`, init);
}

/** Cancelling this stream leaves the socket open, so that the refusal can still be sent. */
function bodyOf(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = incoming.iterator({ destroyOnReturn: false });
  return new ReadableStream({
    async pull(stream) {
      const { done, value } = await chunks.next();
      if (done) stream.close();
      else stream.enqueue(value);
    },
    async cancel() {
      await chunks.return?.();
      incoming.resume();
    },
  });
}
