// What the relay and the gateway add to a request, on loopback, beside the same request made directly.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { visitor } from "../tests/edge/visitor.mjs";
import { agentId, GATEWAY, startWorker } from "../tests/edge/workerd.mjs";
import { startLocalServer } from "../tests/support/local-server.mjs";

const MB = 2 ** 20;
const CASES = [
  { name: "200 B read", down: 200, rounds: 300 },
  { name: "200 B write, with an id", down: 200, rounds: 100, isWrite: true },
  { name: "40 KB read", down: 40_000, rounds: 200 },
  { name: "1 MB read", down: MB, rounds: 40 },
  { name: "1 MB read, of undeclared length", down: MB, rounds: 40, isChunked: true },
  { name: "10 MB read", down: 10 * MB, rounds: 10 },
  { name: "900 KB upload, with an id", up: 900_000, down: 200, rounds: 40, isWrite: true },
];
const AT_ONCE = 32;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const row = (...cells) => `| ${cells.join(" | ")} |`;

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

const signed = (milliseconds) => `${milliseconds < 0 ? "" : "+"}${milliseconds.toFixed(1)}`;

/** Each contender's median time, with their order rotated from round to round. */
async function race(rounds, contenders) {
  const times = contenders.map(() => []);
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const offset of contenders.keys()) {
      const index = (offset + round + rounds) % contenders.length;
      const time = await timed(contenders[index]);
      if (round >= 0) times[index].push(time);
    }
  }
  return times.map(median);
}

/** Answers `/N/FRAMING` with N bytes. */
async function startTarget(scope) {
  const bytes = Buffer.alloc(10 * MB, "x");
  const server = createServer(async (request, response) => {
    await buffer(request);
    const [, length, framing] = request.url.split("/");
    // Miniflare would compress a reply of a text type, which on Cloudflare is not the Worker's time.
    response.setHeader("content-type", "application/octet-stream");
    if (framing === "chunked") response.writeHead(200);
    response.end(bytes.subarray(0, Number(length)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  scope.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

function caller(target, relay, { up = 100, down, isWrite, isChunked }) {
  const [url, body] = [`${target}/${down}/${isChunked ? "chunked" : "sized"}`, Buffer.alloc(up, "x")];
  return async () => {
    const headers = relay ? { "relay-url": url, ...(isWrite && { "relay-write-id": randomUUID() }) } : {};
    const response = await fetch(relay ? `${relay}/relay` : url, { method: "POST", body, headers });
    if ((await response.arrayBuffer()).byteLength !== down)
      throw new Error(`Wrong reply: ${response.status}`);
  };
}

async function relayRows(scope) {
  const target = await startTarget(scope);
  const local = await startLocalServer();
  scope.after(() => local.close());
  const worker = await startWorker(scope, { APP: "on", RELAY_UPSTREAMS: target });
  const callers = (shape) => [null, local.url, worker.url].map((relay) => caller(target, relay, shape));

  const rows = [];
  for (const shape of CASES) {
    const [direct, ...relayed] = await race(shape.rounds, callers(shape));
    const added = relayed.map((time) => signed(time - direct));
    rows.push(row(`relay, ${shape.name}, ms`, direct.toFixed(1), ...added));
  }
  const inTurn = async (call) => {
    for (let count = 0; count < 10; count++) await call();
  };
  const bursts = callers(CASES[0]).map(
    (call) => () => Promise.all(Array.from({ length: AT_ONCE }, () => inTurn(call))),
  );
  const rates = (await race(7, bursts)).map((time) => Math.round((AT_ONCE * 10_000) / time));
  return [...rows, row(`relay, 200 B reads a second, ${AT_ONCE} at once`, ...rates)];
}

/** Few rounds, because the gateway keeps to Endue's 100 requests a minute. */
async function gatewayRow(scope) {
  const worker = await startWorker(scope, GATEWAY, { rateLimits: false });
  const params = { name: "invoke_agent", arguments: { agent_id: agentId(1), input: "Hello" } };
  async function direct() {
    const response = await fetch(worker.keys.endue, {
      method: "POST",
      headers: {
        "x-api-key": "sk_sandbox",
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    });
    if ((await response.json()).result.structuredContent.status !== "completed") throw new Error("No answer");
  }
  async function throughGateway() {
    const guest = visitor(worker);
    await guest.put("c/turns/1", { input: "Hello" });
    if ((await guest.events("c/turns/1")).at(-1).status !== "completed") throw new Error("No answer");
  }
  // An agent that takes a moment, so that the answer comes as an event and is not there already.
  await worker.sandbox.configure({ answerMs: 30 });
  const [alone, through] = await race(60, [direct, throughGateway]);
  return row("gateway, question to streamed answer, ms", alone.toFixed(1), "", signed(through - alone));
}

export async function measure() {
  const cleanups = [];
  const scope = { after: (cleanup) => cleanups.push(cleanup) };
  try {
    const rows = [...(await relayRows(scope)), await gatewayRow(scope)];
    return [
      row("Median", "Direct", "In Node", "In workerd"),
      row("---", "---:", "---:", "---:"),
      ...rows,
    ].join("\n");
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
