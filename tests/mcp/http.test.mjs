import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { connect } from "endue-client";
import { failure, scripted, text, until, withSession } from "../support/scripted.mjs";

const fieldsOf = async (promise) => {
  const error = await failure(promise);
  return { ...error, message: error.message };
};

for (const [status, body] of [
  [204, ""],
  [200, ""],
  [200, "null"],
  [202, "Accepted"],
  [200, undefined],
]) {
  test(`a notification is acknowledged by ${status} with the body ${inspect(body)}`, async (t) => {
    const server = await scripted(t, {
      initialize: withSession,
      "notifications/initialized": ({ send, stream }) => (body === undefined ? stream() : send(status, body)),
      "tools/call": () => text("done"),
    });
    assert.equal((await (await server.connect()).call("t")).text, "done");
  });
}

for (const [status, body, code] of [
  [202, "", "invalid_response"],
  [500, "boom", "http"],
  [200, "<html>Login", "invalid_response"],
]) {
  test(`a request answered with ${status} ${inspect(body)} fails at once`, async (t) => {
    const server = await scripted(t, { "tools/call": ({ send }) => send(status, body) });
    const error = await fieldsOf((await server.connect()).call("t"));
    assert.partialDeepStrictEqual(error, { code, status, outcomeUnknown: true });
    assert.ok(error.message.includes(body) && error.message.includes(`${status}`), error.message);
    assert.equal(server.named("tools/call").length, 1);
  });
}

test("an id that comes back as a string, and a batch, are accepted", async (t) => {
  const server = await scripted(t, {
    "tools/call": ({ send, id }) =>
      send(200, [
        { id: 999, result: text("other") },
        { id: `${id}`, result: text("ours") },
      ]),
  });
  assert.equal((await (await server.connect()).call("t")).text, "ours");
});

test("a 429 is waited out, in seconds or by a date on the server's own clock", async (t) => {
  const waits = [
    { "retry-after": "1" },
    { date: "Mon, 01 Jan 2001 00:00:00 GMT", "retry-after": "Mon, 01 Jan 2001 00:00:01 GMT" },
  ];
  const server = await scripted(t, {
    "tools/call": ({ nth, send }) => (nth < 2 ? send(429, "", waits[nth]) : text("done")),
  });
  const seen = [];
  const mcp = await server.connect({ onTrace: (event) => event.type === "wait" && seen.push(event.waitMs) });
  assert.equal((await mcp.call("t")).text, "done");
  assert.deepEqual(seen, [1000, 1000]);
});

test("a 429 whose wait would pass the timeout fails at once, and a wait can be aborted", async (t) => {
  const server = await scripted(t, {
    "tools/call": ({ params, send }) => send(429, "", { "retry-after": params.name }),
  });
  const controller = new AbortController();
  const mcp = await server.connect({
    onTrace: (event) => event.type === "wait" && controller.abort("enough"),
  });
  const expected = { code: "rate_limited", retryAfterMs: 86_400_000, outcomeUnknown: false };
  assert.partialDeepStrictEqual(await fieldsOf(mcp.call("86400")), expected);
  assert.equal((await failure(mcp.call("9".repeat(30)))).code, "rate_limited");
  assert.equal(await failure(mcp.call("80", {}, controller)), "enough");
});

for (const [fault, spoil] of [
  ["a dropped connection", ({ drop }) => drop()],
  ["a 502", ({ send }) => send(502)],
]) {
  test(`after ${fault}, only reads and idempotent tools are sent again`, async (t) => {
    const hints = { read: { readOnlyHint: true }, set: { idempotentHint: true }, write: {} };
    const sent = (name) => server.named("tools/call").filter(({ params }) => params.name === name).length;
    const server = await scripted(t, {
      "tools/list": () => ({
        tools: Object.entries(hints).map(([name, annotations]) => ({ name, annotations })),
      }),
      "tools/call": (exchange) => (sent(exchange.params.name) === 1 ? spoil(exchange) : text("done")),
    });
    const mcp = await server.connect();
    await mcp.tools();
    for (const name of ["read", "set"]) assert.equal((await mcp.call(name)).text, "done");
    for (const name of ["write", "get_unlisted"])
      assert.equal((await failure(mcp.call(name))).outcomeUnknown, true);
    assert.deepEqual(["read", "set", "write", "get_unlisted"].map(sent), [2, 2, 1, 1]);
  });
}

test("a redirect is followed on the same origin only, and for a few hops", async (t) => {
  const elsewhere = await scripted(t);
  const server = await scripted(t, {
    "tools/call": ({ params, url, send }) =>
      url === "/moved" ? text("moved") : send(params.arguments.status, "", { location: params.arguments.to }),
  });
  const mcp = await server.connect({ auth: { apiKey: "secret-key", header: "x-api-key" } });
  for (const status of [307, 308])
    assert.equal((await mcp.call("t", { status, to: "/moved" })).text, "moved");
  for (const [status, to] of [
    [307, elsewhere.url],
    [307, "/mcp"],
    [302, "/moved"],
  ]) {
    assert.partialDeepStrictEqual(await fieldsOf(mcp.call("t", { status, to })), { code: "http", status });
  }
  assert.deepEqual(elsewhere.log, []);
  assert.ok(
    server.log.every(({ headers }) => headers["x-api-key"] === "secret-key" && !headers.authorization),
  );
});

test("three calls that find the session gone share one new handshake", async (t) => {
  const server = await scripted(t, {
    initialize: withSession,
    "tools/call": ({ headers, send }) =>
      headers["mcp-session-id"] === "session-1" ? text("done") : send(404),
  });
  const mcp = await server.connect();
  await Promise.all([mcp.call("a"), mcp.call("b"), mcp.call("c")]);
  await mcp.close();
  assert.deepEqual(
    server.named("initialize").map(({ headers }) => headers["mcp-session-id"]),
    [undefined, undefined],
  );
  assert.equal(server.named("tools/call").length, 6);
  assert.equal(server.named("DELETE")[0].headers["mcp-session-id"], "session-1");
});

test("the version header is absent on initialize, and the agreed one afterwards", async (t) => {
  const server = await scripted(t, {
    initialize: () => ({ protocolVersion: "2025-06-18" }),
    "tools/call": () => text(""),
  });
  await (await server.connect({ protocol: "2025-11-25" })).call("t");
  await until(() => server.log.length === 3);
  assert.deepEqual(
    server.log.map(({ headers }) => headers["mcp-protocol-version"]),
    [undefined, "2025-06-18", "2025-06-18"],
  );
});

test("a revision that the client does not know is refused", async (t) => {
  const server = await scripted(t, { initialize: () => ({ protocolVersion: "1999-01-01" }) });
  assert.match((await failure(server.connect())).message, /1999-01-01/);
});

const PROBES = {
  400: [({ send }) => send(400, "Bad"), true],
  404: [({ send }) => send(404), true],
  405: [({ send }) => send(405), true],
  "-32600": [({ fail }) => fail(-32600), true],
  "other JSON": [({ send }) => send(200, { ok: true }), true],
  "an empty result": [() => ({}), true],
  "only older revisions": [({ fail }) => fail(-32022, 400, { supported: ["2025-06-18"] }), true],
  "only newer revisions": [({ fail }) => fail(-32022, 400, { supported: ["2099-01-01"] }), false],
  401: [({ send }) => send(401), false],
  403: [({ send }) => send(403), false],
  429: [({ send }) => send(429, "", { "retry-after": "9999" }), false],
  500: [({ send }) => send(500), false],
};
for (const [answer, [discover, fallsBack]] of Object.entries(PROBES)) {
  test(`server/discover answered with ${answer} ${fallsBack ? "leads to initialize" : "is an error"}`, async (t) => {
    const server = await scripted(t, { "server/discover": discover });
    await (fallsBack ? server.connect() : failure(server.connect()));
    assert.equal(server.named("initialize").length, Number(fallsBack));
  });
}

test("a snapshot makes a call one request, and gives way if the server objects", async (t) => {
  let known = "session-0";
  const server = await scripted(t, {
    initialize: withSession,
    "tools/call": ({ headers, fail }) =>
      headers["mcp-session-id"] === known ? text("done") : fail(-32000, 400),
  });
  const resume = JSON.parse(
    JSON.stringify((await server.connect({ auth: { apiKey: "secret-key" } })).snapshot()),
  );
  assert.doesNotMatch(JSON.stringify(resume), /secret-key|127\.0/);
  const before = server.log.length;
  await (await server.connect({ resume })).call("t");
  assert.equal(server.log.length, before + 1);

  known = "session-1";
  assert.equal((await (await server.connect({ resume })).call("t")).text, "done");
  const other = await scripted(t);
  await other.connect({ resume });
  assert.ok(other.log.length > 0 && other.log.every(({ headers }) => !headers["mcp-session-id"]));
});

test("a stored snapshot opens", async () => {
  const { default: resume } = await import("./snapshot-v1.json", { with: { type: "json" } });
  const mcp = await connect("https://stored.example/mcp", { resume, fetch: assert.fail });
  assert.deepEqual(mcp.snapshot(), resume);
});

test("no secret reaches an error or a trace, even if the server quotes it", async (t) => {
  const echo = ({ headers }) => JSON.stringify([headers.authorization, headers["x-team-token"]]);
  const server = await scripted(t, {
    initialize: withSession,
    "tools/call": (exchange) =>
      [
        () => exchange.send(401, { error: { message: echo(exchange) } }),
        () => ({ isError: true, ...text(echo(exchange)) }),
      ][exchange.nth](),
  });
  const seen = [];
  const options = { auth: { apiKey: " Bearer PLANTED-key\n" }, headers: { "X-Team-Token": "PLANTED-token" } };
  const mcp = await connect(`${server.url}?key=PLANTED-query`, {
    ...options,
    onTrace: (event) => seen.push(event),
  });
  seen.push(await failure(mcp.call("t")), await failure(mcp.call("t")), mcp);
  for (const apiKey of ["PLANTED\nkey", "PLANTED’key"])
    seen.push(await failure(connect(server.url, { auth: { apiKey } })));
  seen.push(await failure(connect(server.url, { headers: { "x-key": "PLANTED\r\nInjected: 1" } })));
  assert.doesNotMatch(inspect(seen, { depth: null }), /PLANTED|session-0/);
  assert.equal(server.log[0].headers.authorization, "Bearer PLANTED-key");
  assert.deepEqual(
    seen.slice(-3).map((error) => error.code),
    Array(3).fill("invalid_input"),
  );
});

test("a caller's own credential is asked again once after a 401", async (t) => {
  const server = await scripted(t, {
    "tools/call": ({ headers, send }) => (headers.authorization === "Bearer t1" ? text("done") : send(401)),
  });
  const auth = {
    count: 0,
    token() {
      return `t${this.count}`;
    },
    onUnauthorized() {
      this.count++;
    },
  };
  const mcp = await server.connect({ auth });
  assert.equal((await mcp.call("t")).text, "done");
  auth.count = 5;
  assert.deepEqual([(await failure(mcp.call("t"))).code, auth.count], ["unauthorized", 6]);
});
