import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { GATEWAY, startWorker } from "./workerd.mjs";

const keys = generateKeyPairSync("ed25519");
const pem = keys.privateKey.export({ type: "pkcs8", format: "pem" });
const EVERYTHING = {
  APP: "on",
  ...GATEWAY,
  IDENTITY_DID: "did:web:agent.example",
  IDENTITY_KEY: `\uFEFF${pem.replaceAll("\n", "\r\n")}`,
  INBOX_WEBHOOK_URL: "http://127.0.0.1:1/never-called",
  INBOX_WEBHOOK_SECRET: "A".repeat(44),
};
const health = async (worker) => (await fetch(`${worker.url}/health`)).json();

test("with no settings, every part is off", async (t) => {
  const worker = await startWorker(t, {});
  assert.deepEqual(await health(worker), { app: "off", gateway: "off", identity: "off", inbox: "off" });
  for (const path of ["/", "/relay", "/gateway", "/endue-chat.js", "/.well-known/did.json"]) {
    assert.equal((await fetch(worker.url + path)).status, 404, path);
  }
  assert.equal(await worker.cron(), "ok");
  assert.deepEqual(await worker.sandbox.requests(), []);
});

test("a wrong setting is refused by name, never quoted, and leaves the other parts on", async (t) => {
  const worker = await startWorker(t, EVERYTHING);
  assert.deepEqual(await health(worker), { app: "on", gateway: "on", identity: "on", inbox: "on" });

  // Each start spoils up to one setting of each part.
  for (const wrong of [
    {
      app: ["APP", "yes please"],
      gateway: ["ENDUE_API_KEY", ""],
      inbox: ["INBOX_WEBHOOK_SECRET", "c2hvcnQ="],
    },
    {
      app: ["RELAY_UPSTREAMS", "ftp://x.example"],
      gateway: ["ENDUE_API_KEY", "sk_“curly”"],
      inbox: ["INBOX_WEBHOOK_URL", ""],
    },
    {
      gateway: ["GATEWAY_ORIGINS", "https://*.example.com"],
      identity: ["IDENTITY_KEY", keys.publicKey.export({ type: "spki", format: "pem" })],
    },
    {
      gateway: ["GATEWAY_ORIGINS", "https://site.example/page"],
      identity: ["IDENTITY_DID", "agent.example"],
    },
    { gateway: ["GATEWAY_AGENTS", "concierge"], identity: ["IDENTITY_CARD", "{name"] },
    { gateway: ["GATEWAY_DAILY_CAP", "-5"], app: ["EXAYARD_URL", "not a url"] },
    { gateway: ["GATEWAY_DAILYCAP", "77"], identity: ["IDENTITY_KEY_ID", "did:web:other.example#k"] },
  ]) {
    await worker.restart(Object.fromEntries(Object.values(wrong)));
    const states = await health(worker);
    for (const [part, [name, value]] of Object.entries(wrong)) {
      assert.ok(states[part].startsWith(name), `${name}: ${states[part]}`);
      assert.ok(!value || !states[part].includes(value), states[part]);
    }
    if (!wrong.app) assert.equal(states.app, "on");
    const refused = await fetch(`${worker.url}/gateway`);
    assert.deepEqual([refused.status, await refused.text()], [500, states.gateway]);
  }
});
