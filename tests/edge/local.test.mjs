import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { startLocalServer } from "../support/local-server.mjs";
import { collect, held, testRelayContract } from "./relay-contract.mjs";
import { testSiteContract } from "./site-contract.mjs";
import { statusOf, upstream } from "./support.mjs";

async function start(t) {
  const server = await startLocalServer();
  t.after(() => server.close());
  return server;
}

testRelayContract(async (t) => (await start(t)).url);
testSiteContract(async (t) => (await start(t)).url);

test("the official client reaches the sandbox through the relay", async (t) => {
  const { url } = await start(t);
  const { sandbox } = await (await fetch(`${url}/config.json`)).json();
  const headers = { "relay-url": sandbox.endue, authorization: `Bearer ${sandbox.api_key}`, origin: url };
  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/relay", url), { requestInit: { headers } }),
  );
  t.after(() => client.close());
  assert.equal((await client.callTool({ name: "list_agents" })).structuredContent.items[0].name, "Concierge");
});

test("no other site or host name can use it, directly or through Trunk", async (t) => {
  const [{ url }, target] = [await start(t), await upstream(t)];
  const relay = (headers) => statusOf(`${url}/relay`, { "relay-url": target.url, ...headers });
  for (const headers of [
    { host: "rebound.invalid" },
    { host: "localhost.invalid:80" },
    { origin: "http://localhost:1" },
    { origin: "null" },
    { "x-forwarded-host": "rebound.invalid" },
    { "x-forwarded-host": ["localhost:1", "rebound.invalid"] },
  ]) {
    assert.equal(await relay(headers), 403, JSON.stringify(headers));
  }
  assert.equal(await statusOf(`${url}/config.json`, { host: "rebound.invalid" }), 403);
  assert.equal(target.seen.length, 0);
  assert.equal(await relay({ "x-forwarded-host": "localhost:1", origin: "http://localhost:1" }), 200);
});

test("a write's reply is held for two minutes, and its id for an hour", async (t) => {
  const [{ url }, target] = [await start(t), await upstream(t)];
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  const headers = { "relay-url": target.url, "relay-write-id": "once" };
  async function writeAfter(minutes) {
    t.mock.timers.tick(minutes * 60_000);
    const response = await fetch(`${url}/relay`, { method: "POST", headers });
    return [response.headers.get("relay-error") ?? (await response.text()), target.seen.length];
  }
  assert.deepEqual(await writeAfter(0), ["ok", 1]);
  assert.deepEqual(await writeAfter(1), ["ok", 1]);
  assert.deepEqual(await writeAfter(2), ["lost", 1]);
  assert.deepEqual(await writeAfter(56), ["lost", 1]);
  assert.deepEqual(await writeAfter(2), ["ok", 2]);
});

test("a reply that the page may come back for is held for an hour", async (t) => {
  const [{ url }, target, id] = [await start(t), await upstream(t), randomUUID()];
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() });
  await (
    await fetch(`${url}/relay`, { method: "POST", headers: { "relay-url": target.url, ...held(id) } })
  ).text();
  t.mock.timers.tick(59 * 60_000);
  assert.equal(await collect(url, id), "200 ok");
  t.mock.timers.tick(2 * 60_000);
  assert.equal(await collect(url, id), "nothing");
});

test("a server that is not there is refused, not lost", async (t) => {
  const [{ url }, target] = [await start(t), await upstream(t)];
  target.close();
  const response = await fetch(`${url}/relay`, {
    method: "POST",
    body: "{}",
    headers: { "relay-url": target.url },
  });
  assert.deepEqual([response.status, response.headers.get("relay-error")], [502, "refused"]);
  assert.match(await response.text(), /could not be reached/);
});
