// A server, or a person, that would otherwise hold the client up.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { failure, scripted, text, until } from "../support/scripted.mjs";

const question = { id: "q", method: "elicitation/create", params: { message: "Sure?" } };

test("a question stops the timer of its own call, and of no other", { timeout: 60_000 }, async (t) => {
  const server = await scripted(t, {
    async "tools/call"({ params, stream, id }) {
      if (params.name === "silent") return;
      stream(question);
      await until(() => server.named("POST").length > 0);
      stream({ id, result: text(server.named("POST")[0].result.action) });
    },
  });
  const answer = Promise.withResolvers();
  const mcp = await server.connect({ onElicit: () => answer.promise });
  const asking = mcp.call("asks", {}, { timeoutMs: 1000 });
  assert.equal((await failure(mcp.call("silent", {}, { timeoutMs: 2500 }))).code, "timeout");
  answer.resolve({ action: "decline" });
  assert.equal((await asking).text, "decline");
});

test("a flood of pings is not answered with a flood of requests", async (t) => {
  const server = await scripted(t, {
    POST() {},
    "tools/call"({ stream, id }) {
      for (let n = 0; n < 5000; n++) stream({ id: `ping ${n}`, method: "ping" });
      stream({ id, result: text("done") });
    },
  });
  let posts = 0;
  const mcp = await server.connect({
    onTrace: ({ type, message }) => (posts += type === "request" && !!message?.result),
  });
  await mcp.call("t");
  assert.equal(posts, 64);
});

test(
  "a schema cannot freeze the thread, and large or oddly referenced ones are still checked",
  { timeout: 60_000 },
  async (t) => {
    const outputSchema = {
      $id: "https://schemas.example/out",
      $defs: { "an id": { pattern: "^[a-z]+$" } },
      properties: {
        bomb: { pattern: "^(a+)+$" },
        id: { $ref: "https://schemas.example/out#/$defs/an%20id" },
        rows: { uniqueItems: true },
      },
    };
    const server = await scripted(t, {
      "tools/list": () => ({ tools: [{ name: "t", outputSchema }] }),
      "tools/call": ({ params }) => ({ structuredContent: params.arguments }),
    });
    const mcp = await server.connect();
    await mcp.tools();
    const rows = Array.from({ length: 10_000 }, (_, n) => ({ n, kind: "row" }));
    assert.equal((await mcp.call("t", { bomb: `${"a".repeat(100)}!`, id: "abc", rows })).issues, undefined);
    const { issues } = await mcp.call("t", { id: "ABC", rows: [...rows, { kind: "row", n: 7 }] });
    assert.deepEqual(
      issues.map(({ path }) => path),
      ["id", "rows"],
    );
  },
);

test("a reply may be nested to any depth, with a big integer at the bottom", async (t) => {
  const deep = `${"[".repeat(100_000)}9007199254740993${"]".repeat(100_000)}`;
  const server = await scripted(t, { "tools/call": () => text(deep) });
  let { data } = await (await server.connect()).call("t");
  while (Array.isArray(data)) [data] = data;
  assert.equal(data, 9007199254740993n);
});

test("a listener that throws or rejects does not end the call", async (t) => {
  const logged = t.mock.method(console, "error", () => {});
  const server = await scripted(t, { "tools/call": () => text("done") });
  for (const onTrace of [() => assert.fail("thrown"), async () => assert.fail("rejected")]) {
    assert.equal((await (await server.connect({ onTrace })).call("t")).text, "done");
  }
  assert.deepEqual(
    new Set(logged.mock.calls.map((call) => call.arguments[0].message)),
    new Set(["thrown", "rejected"]),
  );
});

test("endless replies are refused within a cap on memory and time, and the client works afterwards", async () => {
  const script = `import { connect } from "endue-client";
    const endless = (start, piece) => new ReadableStream({
      start: (stream) => stream.enqueue(Buffer.from(start)),
      pull: (stream) => stream.enqueue(Buffer.alloc(65536, piece)),
    });
    const events = { headers: { "content-type": "text/event-stream" } };
    const replies = {
      json: () => new Response(endless("", "[")),
      line: () => new Response(endless("data: ", "x"), events),
      lines: () => new Response(endless("", "data: x\\n"), events),
      name: () => new Response(endless("", "x"), events),
      error: () => new Response(endless("", "x"), { status: 500 }),
    };
    async function fetch(_, { body }) {
      const { id, params } = JSON.parse(body);
      return replies[params?.name]?.() ?? Response.json({ id, result: { protocolVersion: "2025-11-25" } });
    }
    const mcp = await connect("https://memory.example/mcp", { fetch });
    for (const name of [...Object.keys(replies), "fine"]) console.log(await mcp.call(name).then(() => "ok", ({ code }) => code));
    console.log(process.resourceUsage().maxRSS < 400_000);`;
  const flags = ["--max-old-space-size=96", "--input-type=module", "-e", script];
  const { stdout } = await promisify(execFile)("node", flags, { cwd: import.meta.dirname, timeout: 60_000 });
  assert.equal(stdout.replaceAll("\n", " "), "too_large too_large too_large too_large http ok true ");
});
