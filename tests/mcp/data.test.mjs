import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "endue-client";
import { failure, modern, scripted, text } from "../support/scripted.mjs";

const tool = (name, more) => ({ name, inputSchema: { type: "object" }, ...more });
const names = (tools) => tools.map(({ name }) => name);

test("an empty cursor goes on, and a repeated one stops without duplicates", async (t) => {
  const pages = { first: [["a"], ""], "": [["b", "a"], "x"], x: [["c"], "x"] };
  const server = await scripted(t, {
    "tools/list"({ params }) {
      const [listed, nextCursor] = pages[params.cursor ?? "first"];
      return { tools: listed.map((name) => tool(name)), nextCursor };
    },
  });
  assert.deepEqual(names(await (await server.connect()).tools()), ["a", "b", "c"]);
});

test("endless cursors end at the page limit", async (t) => {
  const server = await scripted(t, { "tools/list": ({ nth }) => ({ tools: [], nextCursor: `${nth}` }) });
  const error = await failure((await server.connect()).tools());
  assert.deepEqual([error.code, server.named("tools/list").length], ["too_large", 1000]);
  assert.match(error.message, /1000 pages/);
});

test("an integer past 2^53 arrives exactly, and can be sent back", async (t) => {
  const exact = String.raw`{"n":[9007199254740993,-9007199254740993,9007199254740991,1234567890123456.5],"s":"\" 9007199254740993,"}`;
  const server = await scripted(t, {
    "tools/call": ({ id, nth, send }) =>
      nth ? text(exact) : send(200, `{"id":${id},"result":{"structuredContent":${exact}}}`),
  });
  const mcp = await server.connect();
  const { data } = await mcp.call("t");
  assert.deepEqual(data, {
    n: [9007199254740993n, -9007199254740993n, 9007199254740991, 1234567890123456.5],
    s: '" 9007199254740993,',
  });
  assert.deepEqual((await mcp.call("t", data)).data, data);
  assert.ok(server.named("tools/call")[1].body.includes(exact));
});

test("whatever a result holds is kept", async (t) => {
  const content = [
    { type: "hologram", depth: 3 },
    { type: "text", text: "a", annotations: { audience: ["robot"] } },
    { type: "text", text: "b" },
  ];
  const server = await scripted(t, { "tools/call": ({ nth }) => (nth ? { content, novel: 1 } : {}) });
  const mcp = await server.connect();
  assert.deepEqual(await mcp.call("t"), { content: [], text: "" });
  assert.deepEqual(await mcp.call("t"), { content, text: "a\nb", novel: 1 });
});

test("arguments are sent as they were when the call was made", async (t) => {
  const server = await scripted(t, {
    "tools/call": ({ params }) => ({ structuredContent: params.arguments }),
  });
  const mcp = await server.connect();
  const args = { inner: { n: 0 } };
  const results = await Promise.all([1, 2].map((n) => ((args.inner.n = n), mcp.call("t", args))));
  assert.deepEqual(
    results.map(({ data }) => data.inner.n),
    [1, 2],
  );
});

test("broken tools leave the others working, and a mismatch is noted beside the result", async (t) => {
  const outputSchema = { type: "object", properties: { n: { type: "integer" } }, required: ["n"] };
  const tools = [
    { description: "no name" },
    tool("dangling", { outputSchema: { $ref: "#/$defs/gone" } }),
    tool("endless", { outputSchema: { anyOf: [{ $ref: "#" }, { $ref: "#" }] } }),
    tool("dialect", { outputSchema: { $schema: "https://example.test/unknown" } }),
    tool("__proto__", {
      outputSchema: { ...outputSchema, $schema: "http://json-schema.org/draft-07/schema#" },
    }),
  ];
  const server = await scripted(t, {
    "tools/list": () => ({ tools }),
    "tools/call": ({ params }) => params.arguments,
  });
  const mcp = await server.connect();
  assert.deepEqual(names(await mcp.tools()), ["dangling", "endless", "dialect", "__proto__"]);
  for (const [name, cause] of [
    ["dangling", /\$ref/],
    ["endless", /too deep/],
    ["dialect", /dialect/],
  ]) {
    const result = await mcp.call(name, { structuredContent: { n: 1 } });
    assert.deepEqual(result.data, { n: 1 });
    assert.match(result.issues[0].message, cause);
  }
  assert.equal((await mcp.call("__proto__", { structuredContent: { n: 1 } })).issues, undefined);
  const { data, issues } = await mcp.call("__proto__", { structuredContent: { n: "1" } });
  assert.deepEqual([data, issues], [{ n: "1" }, [{ path: "n", message: "must be of type integer" }]]);
  const error = await failure(mcp.call("__proto__", { isError: true, ...text("It broke") }));
  assert.deepEqual(
    [error.code, error.message, error.result.isError],
    ["tool", "__proto__ failed: It broke", true],
  );
});

test("input rounds are bounded, and an unsafe link is never shown", async (t) => {
  const server = await scripted(t, {
    ...modern,
    "tools/call": ({ params }) => ({
      resultType: "input_required",
      inputRequests: {
        q: { method: "elicitation/create", params: { mode: "url", message: "Go", url: params.name } },
      },
    }),
  });
  const shown = [];
  const mcp = await server.connect({ onElicit: ({ url }) => (shown.push(url), { action: "accept" }) });
  assert.match((await failure(mcp.call("javascript:alert(1)"))).message, /not http or https/);
  assert.equal((await failure(mcp.call("https://pay.example/"))).code, "too_large");
  assert.deepEqual(shown, Array(20).fill("https://pay.example/"));
});

test("a modern snapshot knows the mirrored headers, and a mismatch lists the tools again", async (t) => {
  let header = "Region";
  const server = await scripted(t, {
    ...modern,
    "tools/list": () => ({
      tools: [{ name: "t", inputSchema: { properties: { r: { type: "string", "x-mcp-header": header } } } }],
    }),
    "tools/call": ({ headers, fail }) => {
      const value = headers[`mcp-param-${header.toLowerCase()}`];
      return value ? text(value) : fail(-32020, 400);
    },
  });
  const first = await server.connect();
  assert.equal((await first.call("t", { r: "서울" })).text, "=?base64?7ISc7Jq4?=");
  const resumed = await server.connect({ resume: first.snapshot() });
  await resumed.call("t", { r: "a" });
  assert.equal(server.named("tools/list").length, 1);
  header = "Zone";
  assert.equal((await resumed.call("t", { r: "b" })).text, "b");
});

test("no input leaves a promise pending, or the client broken", async (t) => {
  const server = await scripted(t, { "tools/call": () => text("fine") });
  const mcp = await server.connect();
  const cycle = {};
  cycle.self = cycle;
  const trap = {
    get timeoutMs() {
      throw new Error("trap");
    },
  };
  const deep = JSON.parse(`${'{"a":'.repeat(100_000)}1${"}".repeat(100_000)}`);
  const calls = [
    ...[cycle, [], "text", 7, trap].map((args) => mcp.call("t", args)),
    ...[undefined, 7, Symbol("s"), {}].map((name) => mcp.call(name)),
    ...[-1, NaN, "soon"].map((timeoutMs) => mcp.call("t", {}, { timeoutMs })),
    mcp.call("t", {}, { signal: {} }),
    ...[undefined, "", "example.test/mcp", "file:///etc/hosts", "http://a:b@127.0.0.1/"].map((url) =>
      connect(url),
    ),
    ...["key", {}, { apiKey: undefined }, { apiKey: " " }].map((auth) => connect(server.url, { auth })),
    connect(server.url, { protocol: "latest" }),
    connect(server.url, { headers: [1] }),
    connect(server.url, { fetch: async () => "not a response" }),
  ];
  assert.deepEqual(
    (await Promise.all(calls.map(failure))).map(({ code }) => code),
    calls.map(() => "invalid_input"),
  );
  for (const fetch of [7, () => Promise.reject("text"), () => Promise.reject(Object.create(null))]) {
    assert.equal((await failure(connect(server.url, { fetch }))).code, "network");
  }
  await mcp.call("t", deep).catch((error) => assert.equal(error.code, "invalid_input"));
  assert.equal((await mcp.call("t", {}, trap)).text, "fine");
});
