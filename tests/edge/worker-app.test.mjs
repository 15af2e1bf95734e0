import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import fixture from "./fixtures/held-reply-v1.json" with { type: "json" };
import { collect, held, release, testRelayContract } from "./relay-contract.mjs";
import { testSiteContract } from "./site-contract.mjs";
import { upstream } from "./support.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

const APP = { APP: "on" };
const TABLE = ["WRITES", "held\nreplies"];
const relay = (worker, target, headers, init) =>
  fetch(`${worker.url}/relay`, { ...init, headers: { "relay-url": target, ...headers } });

testRelayContract(async (t, target) =>
  (await startWorker(t, { ...APP, RELAY_UPSTREAMS: [`${target}/mcp`] })).directUrl(),
);
testSiteContract(async (t) => (await startWorker(t, APP)).url);

test("the relay reaches the listed servers and their OAuth server, and no other", async (t) => {
  const [worker, unlisted] = [await startWorker(t, APP), await upstream(t)];
  for (const headers of [{}, { "relay-write-id": randomUUID() }]) {
    const refused = await relay(worker, unlisted.url, headers, { method: "POST", body: "{}" });
    assert.deepEqual([refused.status, refused.headers.get("relay-error")], [403, "refused"]);
    assert.match(await refused.text(), /RELAY_UPSTREAMS/);
  }
  assert.equal(unlisted.seen.length, 0);

  const { issuer } = worker.keys.oauth;
  const metadata = await relay(worker, `${issuer}/.well-known/oauth-authorization-server`);
  assert.equal((await metadata.json()).issuer, issuer);
  assert.equal((await relay(worker, new URL("/.well-known/mcp.json", worker.keys.exayard))).status, 200);
});

test("the relay never adds the Worker's own key", async (t) => {
  const worker = await startWorker(t, { ...APP, ...GATEWAY });
  const response = await relay(worker, worker.keys.endue, {}, { method: "POST", body: '{"jsonrpc":"2.0"}' });
  assert.equal(response.status, 401);
  assert.ok(!JSON.stringify(await worker.sandbox.requests()).includes(GATEWAY.ENDUE_API_KEY));
});

test("a write is not forwarded again after a restart, and nothing of it is stored or logged", async (t) => {
  const target = await upstream(t);
  const worker = await startWorker(t, { ...APP, RELAY_UPSTREAMS: target.url });
  const headers = { "relay-write-id": "once", authorization: "Bearer planted" };
  const write = () => relay(worker, target.url, headers, { method: "POST", body: "planted" });
  assert.equal(await (await write()).text(), "ok");
  await worker.restart();
  assert.equal((await write()).headers.get("relay-error"), "lost");
  assert.equal(target.seen.length, 1);

  assert.ok(!JSON.stringify([await worker.storage("WRITES", "once"), worker.logs]).includes("planted"));
  assert.deepEqual(await worker.storage("WRITES", "once", {}, true), {});
});

test("a write's reply is held for two minutes, and its id for an hour", async (t) => {
  const target = await upstream(t);
  const worker = await startWorker(t, { ...APP, RELAY_UPSTREAMS: target.url });
  const write = () => relay(worker, target.url, { "relay-write-id": "once" }, { method: "POST" });
  assert.equal(await (await write()).text(), "ok");
  const { untilAlarm } = await worker.advance("WRITES", "once", 3 * 60_000);
  assert.equal((await write()).headers.get("relay-error"), "lost");
  assert.equal(target.seen.length, 1);
  assert.ok(untilAlarm > 50 * 60_000 && untilAlarm <= 57 * 60_000, `${untilAlarm}`);
});

test("a held reply outlives a restart, sealed, and goes when it is released or after an hour", async (t) => {
  const target = await upstream(t, (_, response) =>
    response.writeHead(200, { "x-said": "planted" }).end("planted"),
  );
  const worker = await startWorker(t, { ...APP, RELAY_UPSTREAMS: target.url });
  const ids = [randomUUID(), randomUUID()];
  const write = async (id) => (await relay(worker, target.url, held(id), { method: "POST" })).text();
  for (const id of ids) await write(id);
  await worker.restart();
  assert.deepEqual([await collect(worker.url, ids[0]), await write(ids[0])], ["200 planted", "planted"]);

  const replies = Object.entries(await worker.storage(...TABLE)).filter(([key]) => key.startsWith("reply/"));
  assert.equal(replies.length, 2);
  for (const [, { value }] of replies) assert.ok(!atob(value.sealed).includes("planted"));
  const onDisk = await worker.storedBytes();
  assert.ok(onDisk.includes(replies[0][0]));
  for (const secret of [...ids, "planted"]) assert.ok(!onDisk.includes(secret), secret);

  await release(worker.url, ids[0]);
  await worker.restart();
  assert.match(await write(ids[0]), /already forwarded/);
  assert.equal(target.seen.length, 2);

  const { untilAlarm } = await worker.advance(...TABLE, 58 * 60_000);
  assert.ok(untilAlarm > 0 && untilAlarm <= 2 * 60_000, `${untilAlarm}`);
  assert.equal(Object.keys(await worker.storage(...TABLE, {}, true)).length, 2);
  assert.equal(await collect(worker.url, ids[1]), "200 planted");
  await worker.advance(...TABLE, 2 * 60_000);
  assert.equal(await collect(worker.url, ids[1]), "nothing");
  assert.deepEqual(await worker.storage(...TABLE, {}, true), {});
});

test("a version 1 held reply opens", async (t) => {
  const worker = await startWorker(t, APP);
  await worker.storage(...TABLE, fixture.table);
  assert.equal(await collect(worker.url, fixture.id), "200 안녕 👋");
});

test("the app's settings name its OAuth client metadata document", async (t) => {
  const worker = await startWorker(t, APP);
  const config = await (await worker.dispatch("https://app.example/config.json")).json();
  assert.deepEqual([config.endue, config.sandbox], [worker.keys.endue, null]);
  const metadata = await (await worker.dispatch(config.client_metadata_url)).json();
  assert.deepEqual(
    [metadata.client_id, metadata.redirect_uris],
    [config.client_metadata_url, ["https://app.example/"]],
  );
  await worker.sandbox.registerClient(metadata);
});
