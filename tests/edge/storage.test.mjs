// What a deployed Worker has stored must stay readable. A new format gets a new fixture beside the old one.
import assert from "node:assert/strict";
import { test } from "node:test";
import fixture from "./fixtures/storage-v1.json" with { type: "json" };
import turnsV2 from "./fixtures/turns-v2.json" with { type: "json" };
import { until, upstream } from "./support.mjs";
import { visitor } from "./visitor.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

const token = "fixture-visitor-token-0123456789";

test("the desk's version 1 storage opens, and its open turns are taken up", async (t) => {
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_KEEP_DAYS: 100_000 });
  await worker.storage("DESK", "desk", fixture.desk);
  await worker.sandbox.inject({ tool: "get_session", result: { status: "completed", output_text: "Found" } });
  await worker.restart();

  const guest = visitor(worker, { token });
  const { turns } = await guest.show("ended");
  assert.deepEqual(
    turns.map(({ input, status, answer }) => [input, status, answer]),
    [
      ["안녕 👋", "completed", "**Hello**"],
      ["Refused", "refused", null],
      ["Lost", "unknown", null],
    ],
  );
  await until(
    async () => !Object.keys(await worker.storage("DESK", "desk")).some((key) => key.startsWith("open/")),
  );
  const stored = await worker.storage("DESK", "desk");
  assert.deepEqual(
    Object.keys(stored.snapshot.value).sort(),
    Object.keys(fixture.desk.snapshot.value).sort(),
  );
  assert.equal((await guest.show("running/turns/t0")).answer, "Found");
  assert.equal((await guest.show("sending/turns/t0")).status, "unknown");
  assert.deepEqual(
    (await worker.sandbox.runs()).map(({ input }) => input),
    ["Queued"],
  );
});

test("version 2 turns open, and a held one is sent", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  await worker.storage("DESK", "desk", turnsV2);
  await worker.restart();
  const guest = visitor(worker, { token });
  assert.match((await guest.answer("ended/turns/t3")).answer, /Held/);
  assert.deepEqual(
    (await guest.show("ended")).turns
      .slice(0, 3)
      .map(({ input, status, reason, answer }) => [input, status, reason, answer]),
    [
      ["안녕 👋", "completed", null, "**Hello**"],
      ["Refused", "refused", "outage", null],
      ["Lost", "unknown", null, null],
    ],
  );
});

test("a version 1 turn that was on its way is looked for in the session of the turn before it", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const [ended, , lost] = Object.entries(fixture.desk).filter(([key]) => key.startsWith("turn/"));
  const sending = { version: 1, value: { ...lost[1].value, stage: "sending" } };
  await worker.storage("DESK", "desk", { [ended[0]]: ended[1], [lost[0]]: sending });
  await worker.sandbox.inject({ tool: "get_session", result: { status: "completed", output_text: "Found" } });
  assert.equal((await visitor(worker, { token }).answer("ended/turns/t2")).answer, "Found");
  assert.deepEqual((await worker.sandbox.requests()).at(-1).arguments, { session_id: "ses_ended" });
});

test("conversations and counts expire, and recent ones stay", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const guest = visitor(worker, { token });
  await guest.ask("recent/turns/1", "Hello");
  const recent = await worker.storage("DESK", "desk");
  const old = Object.entries(fixture.desk).filter(([key]) => /^(day|turn)\//.test(key));
  assert.deepEqual(await worker.storage("DESK", "desk", Object.fromEntries(old), true), recent);
});

test("storage from a newer version is refused and left as it is", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const turns = Object.entries(fixture.desk).filter(([key]) => key.startsWith("turn/"));
  const newer = Object.fromEntries(turns.map(([key]) => [key, { version: 3, value: "another shape" }]));
  await worker.storage("DESK", "desk", newer);

  assert.equal((await visitor(worker, { token }).put("ended/turns/t3", { input: "Hi" })).status, 500);
  await until(() => worker.logs.some((line) => line.includes("from a newer version")));
  assert.deepEqual(await worker.storage("DESK", "desk"), newer);
});

test("a version 1 inbox checkpoint opens", async (t) => {
  const webhook = await upstream(t);
  const worker = await startWorker(t, ({ identity }) => ({
    IDENTITY_DID: identity.did,
    IDENTITY_KEY_ID: identity.key_id,
    IDENTITY_KEY: JSON.stringify(identity.private_jwk),
    INBOX_WEBHOOK_URL: webhook.url,
    INBOX_WEBHOOK_SECRET: "A".repeat(44),
  }));
  await worker.storage("COURIER", "courier", fixture.courier);
  const items = [{ id: "inb_seen" }, { id: "inb_new" }];
  await worker.sandbox.inject({ tool: "list_inbox", result: { items, next_since: "2026-01-02T00:00:00Z" } });

  assert.equal(await worker.cron(), "ok");
  assert.deepEqual((await worker.sandbox.requests()).find(({ tool }) => tool).arguments, {
    since: "2026-01-01T12:00:00.000Z",
  });
  assert.deepEqual(
    webhook.seen.map(({ body }) => JSON.parse(body).data),
    [{ id: "inb_new" }],
  );
});

test("a version 1 record of a forwarded write opens", async (t) => {
  const worker = await startWorker(t, { APP: "on" });
  await worker.storage("WRITES", "earlier", fixture.write);
  const headers = { "relay-url": worker.keys.endue, "relay-write-id": "earlier" };
  const response = await fetch(`${worker.url}/relay`, { method: "POST", body: "{}", headers });
  assert.deepEqual([response.headers.get("relay-error"), await worker.sandbox.requests()], ["lost", []]);
});
