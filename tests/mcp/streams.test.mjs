import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { getEventListeners } from "node:events";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { failure, modern, scripted, text, until, withSession } from "../support/scripted.mjs";

const reply = (id, words = "done") => JSON.stringify({ jsonrpc: "2.0", id, result: text(words) });
const progress = ({ params }, progress) => ({
  method: "notifications/progress",
  params: { progressToken: params._meta.progressToken, progress },
});

async function calling(t, handler, options, script) {
  const server = await scripted(t, { "tools/call": handler, ...script });
  return { server, mcp: await server.connect(options) };
}

test("comments, priming events and other event types are skipped", async (t) => {
  const { mcp } = await calling(t, ({ stream, id }) => {
    stream(
      `: hello\r\nid: 1\r\ndata:\r\n\r\nevent: other\ndata: ${reply(id, "wrong")}\n\ndata: not json\n\n`,
    );
    stream(`data: ${reply(id, "한글 😀").replace(",", ",\ndata: ")}\n\n`);
  });
  assert.equal((await mcp.call("t")).text, "한글 😀");
});

test("a whole reply needs no blank line after it", async (t) => {
  const { mcp } = await calling(
    t,
    ({ stream, id, response }) => void (stream(`data: ${reply(id)}\n`), response.end()),
  );
  assert.equal((await mcp.call("t")).text, "done");
});

for (const ending of ["end", "destroy"]) {
  test(`a stream that meets ${ending}() before its reply fails with an unknown outcome`, async (t) => {
    const { mcp, server } = await calling(t, async ({ stream, id, response }) => {
      stream(`data: ${reply(id).slice(0, -5)}`);
      await sleep(20);
      response[ending]();
    });
    assert.partialDeepStrictEqual(
      { ...(await failure(mcp.call("t"))) },
      { code: "network", outcomeUnknown: true },
    );
    assert.deepEqual([server.named("tools/call").length, server.named("GET").length], [1, 0]);
  });
}

test("a stream with an event id is resumed, and the call is not sent again", async (t) => {
  const GET = ({ stream, headers, response }) => {
    if (headers["last-event-id"] === "a") return void (stream("id: b\ndata:\n\n"), response.end());
    return stream(`data: ${reply(server.named("tools/call")[0].id, headers["last-event-id"])}\n\n`);
  };
  const begin = ({ stream, response }) => void (stream("id: a\nretry: 10\ndata:\n\n"), response.end());
  const { mcp, server } = await calling(t, begin, {}, { GET });
  assert.equal((await mcp.call("t")).text, "b");
  assert.equal(server.named("tools/call").length, 1);
});

test("a resumption that finds its session gone does not repeat the call", async (t) => {
  const begin = ({ stream, response }) => void (stream("id: a\ndata:\n\n"), response.end());
  const { mcp, server } = await calling(
    t,
    begin,
    {},
    { initialize: withSession, GET: ({ send }) => send(404) },
  );
  assert.equal((await failure(mcp.call("t"))).outcomeUnknown, true);
  assert.equal(server.named("tools/call").length, 1);
});

test("a 20 MB line arrives in small chunks", async (t) => {
  const { mcp } = await calling(t, ({ stream, id }) => {
    const line = `data: ${reply(id, "x".repeat(20e6))}\n\n`;
    for (let start = 0; start < line.length; start += 2048) stream(line.slice(start, start + 2048));
  });
  assert.equal((await mcp.call("t")).text.length, 20e6);
});

for (const type of ["text/event-stream", "application/json"]) {
  test(`an endless ${type} body is refused, and the client goes on`, async (t) => {
    const { mcp, server } = await calling(t, async (exchange) => {
      if (exchange.nth > 0) return text("fine");
      exchange.response.writeHead(200, { "content-type": type }).write("data: ");
      while (!exchange.isClosed)
        await new Promise((resolve) => exchange.response.write("x".repeat(1e6), resolve));
      return undefined;
    });
    assert.partialDeepStrictEqual(
      { ...(await failure(mcp.call("t"))) },
      { code: "too_large", outcomeUnknown: true },
    );
    await until(() => server.named("tools/call")[0].isClosed);
    assert.equal((await mcp.call("t")).text, "fine");
  });
}

test("progress restarts the timeout, up to a ceiling", async (t) => {
  const { mcp } = await calling(t, async (exchange) => {
    for (let step = 0; step < exchange.params.arguments.steps && !exchange.isClosed; step++) {
      exchange.stream(progress(exchange, step));
      await sleep(40);
    }
    exchange.stream({ id: exchange.id, result: text("done") });
  });
  const seen = [];
  await mcp.call("t", { steps: 40 }, { timeoutMs: 1000, onProgress: ({ progress }) => seen.push(progress) });
  assert.deepEqual(seen, [...Array(40).keys()]);
  assert.equal((await failure(mcp.call("t", { steps: 1e6 }, { timeoutMs: 150 }))).code, "timeout");
});

test("a timeout covers the body, closes the connection and cancels the request", async (t) => {
  const { mcp, server } = await calling(t, ({ stream }) => stream(": nothing follows\n\n"));
  const error = await failure(mcp.call("t", {}, { timeoutMs: 300 }));
  assert.deepEqual([error.code, error.outcomeUnknown], ["timeout", true]);
  await until(
    () => server.named("tools/call")[0].isClosed && server.named("notifications/cancelled").length > 0,
  );
  assert.equal(server.named("notifications/cancelled")[0].params.requestId, server.named("tools/call")[0].id);
});

test("an abort rejects with its reason, closes the connection and leaves no listener", async (t) => {
  const { mcp, server } = await calling(t, ({ stream }) => stream(), {}, modern);
  const controller = new AbortController();
  const calls = Array.from({ length: 12 }, () => failure(mcp.call("t", {}, controller)));
  await until(() => server.named("tools/call").length === 12);
  controller.abort("stop");
  assert.deepEqual(await Promise.all(calls), Array(12).fill("stop"));
  await until(() => server.named("tools/call").every((exchange) => exchange.isClosed));
  assert.deepEqual(
    [getEventListeners(controller.signal, "abort"), server.named("notifications/cancelled")],
    [[], []],
  );
});

test("a call that is aborted at once is never sent", async (t) => {
  const { mcp, server } = await calling(t, ({ params }) => text(params.name));
  const controller = new AbortController();
  const call = failure(mcp.call("aborted", {}, controller));
  controller.abort();
  assert.equal((await call).name, "AbortError");
  await mcp.call("next");
  assert.deepEqual(
    server.named("tools/call").map(({ params }) => params.name),
    ["next"],
  );
});

const LISTENING_ANSWERS = {
  "plain text": ({ send }) => send(200, "hello"),
  405: ({ send }) => send(405),
  "an instant close": ({ stream, response }) => void (stream(), response.end()),
  nothing: () => {},
};
for (const [answer, GET] of Object.entries(LISTENING_ANSWERS)) {
  test(`calls go on when the optional GET is answered with ${answer}`, async (t) => {
    const { mcp, server } = await calling(t, () => text("done"), { onNotification() {} }, { GET });
    await until(() => server.named("GET").length > 0);
    assert.equal((await mcp.call("t")).text, "done");
    assert.ok(server.named("GET").length < 4);
  });
}

test("a ping is answered, and an unknown request refused", async (t) => {
  const { mcp, server } = await calling(t, async ({ stream, id }) => {
    stream({ id, method: "ping" });
    stream({ id: "x", method: "roots/list" });
    await until(() => server.named("POST").length === 2);
    stream({ id, result: text("done") });
  });
  await mcp.call("t");
  const answers = server.named("POST").map(({ result, error }) => result ?? error.code);
  assert.deepEqual(new Set(answers), new Set([{}, -32601]));
});

test("a process exits by itself after close(), whatever was under way", async (t) => {
  const { url } = await scripted(t, {
    "tools/call": ({ stream }) => stream(),
    GET: ({ stream }) => stream(),
  });
  const script = `import { connect } from "endue-client";
    const mcp = await connect("${url}", { onNotification() {} });
    const call = mcp.call("t").catch((error) => console.log(error.code));
    setTimeout(() => mcp.close(), 300);`;
  const options = { cwd: import.meta.dirname, timeout: 30_000 };
  assert.equal(
    (await promisify(execFile)("node", ["--input-type=module", "-e", script], options)).stdout,
    "closed\n",
  );
});
