// A server like Endue: stateless, at 2025-06-18, and answering from bodies that were built beforehand.
import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const WORDS = { ascii: "Quarterly supplier review ", korean: "분기별 공급업체 검토 보고서 " };
const HELLO = {
  protocolVersion: "2025-06-18",
  capabilities: { tools: {} },
  serverInfo: { name: "s", version: "1" },
};

/** A result of about `bytes`, which carries its data twice, as Endue's do. */
function toolResult(bytes, script) {
  const item = (n) => ({ id: `ag_${n}`, name: WORDS[script], size: n * 37, active: n % 2 === 0 });
  const count = Math.max(1, Math.round(bytes / (2.1 * Buffer.byteLength(JSON.stringify(item(1000))))));
  const data = { ok: true, items: Array.from({ length: count }, (_, n) => item(n)) };
  return { content: [{ type: "text", text: JSON.stringify(data) }], structuredContent: data };
}

function toolList() {
  const properties = { id: { type: "string", maxLength: 64 }, limit: { type: "integer", minimum: 1 } };
  const tool = (n) => ({
    name: `tool_${n}`,
    description: WORDS.ascii.repeat(8),
    inputSchema: { type: "object", properties },
  });
  return { tools: Array.from({ length: 500 }, (_, n) => tool(n)) };
}

const built = new Map();

/** The status, type and chunks of the answer to a request's body. A tool's name is `bytes-script-format`. */
function answer(body) {
  const { id, method, params } = body ? JSON.parse(body) : {};
  if (id === undefined) return { status: body ? 202 : 405, chunks: [] };
  const key = params?.name ?? method;
  const [bytes, script, format] = key.split("-");
  if (!built.has(key)) {
    const result =
      method === "tools/call"
        ? toolResult(Number(bytes), script)
        : { initialize: HELLO, "tools/list": toolList() }[method];
    const member = result
      ? `"result":${JSON.stringify(result)}`
      : '"error":{"code":-32601,"message":"Unknown"}';
    built.set(
      key,
      new TextEncoder().encode(
        `${format === "sse" ? "event: message\ndata: " : ""}{"jsonrpc":"2.0",${member},"id":`,
      ),
    );
  }
  const [start, end] = [
    built.get(key),
    Buffer.from(`${JSON.stringify(id)}}${format === "sse" ? "\n\n" : ""}`),
  ];
  const size = format === "sse" ? 16_384 : 65_536;
  const chunks = Array.from({ length: Math.ceil(start.length / size) }, (_, n) =>
    start.subarray(n * size, (n + 1) * size),
  );
  chunks.push(Buffer.concat([chunks.pop(), end]));
  return { status: 200, type: format === "sse" ? "text/event-stream" : "application/json", chunks };
}

/** The stand-in as a fetch function, with no socket. */
export async function inMemory(_, { body }) {
  const { status, type, chunks } = answer(body);
  const stream = new ReadableStream({
    start(controller) {
      for (const chunk of chunks) controller.enqueue(chunk);
      controller.close();
    },
  });
  return new Response(type ? stream : null, { status, headers: type ? { "content-type": type } : {} });
}

/** The stand-in on loopback. `/slow` answers after 50 ms, and `files` are served beside it. */
export async function startStandIn(files = {}) {
  const server = createServer(async (request, response) => {
    const file = files[request.url];
    if (file) return void response.writeHead(200, { "content-type": file.type }).end(file.body);
    const { status, type, chunks } = answer(Buffer.concat(await request.toArray()).toString());
    if (request.url === "/slow") await sleep(50);
    response.writeHead(status, type ? { "content-type": type } : {}).end(Buffer.concat(chunks));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    close: () => server.close().closeAllConnections(),
  };
}
