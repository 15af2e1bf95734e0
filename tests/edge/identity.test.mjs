import assert from "node:assert/strict";
import { generateKeyPairSync, randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import canonicalize from "canonicalize";
import { flattenedVerify, importJWK } from "jose";
import { until, upstream } from "./support.mjs";
import { startWorker } from "./workerd.mjs";

const DID = "did:web:agent.example:bots:garden";
const { privateKey } = generateKeyPairSync("ed25519");
const IDENTITY = { IDENTITY_DID: DID, IDENTITY_KEY: privateKey.export({ type: "pkcs8", format: "pem" }) };
const documentOf = async (worker) => (await fetch(`${worker.url}/bots/garden/did.json`)).json();

/** The signature check that the guide gives to owners. */
async function documentedCheck() {
  const [, source] = /```js\n([^]*?)```/.exec(
    readFileSync(new URL("../../docs/worker.md", import.meta.url), "utf8"),
  );
  return (await import(`data:text/javascript,${encodeURIComponent(`${source} export default isGenuine;`)}`))
    .default;
}

test("the DID document and the signed card are published, and the private key is not", async (t) => {
  const worker = await startWorker(t, { ...IDENTITY, IDENTITY_CARD: { name: "정원사 🌱" } });
  const document = await documentOf(worker);
  const { d, ...publicJwk } = privateKey.export({ format: "jwk" });
  assert.deepEqual([document.id, document.verificationMethod[0].publicKeyJwk.x], [DID, publicJwk.x]);
  assert.equal((await fetch(`${worker.url}/.well-known/did.json`)).status, 404);

  const { signatures, ...card } = await (await fetch(`${worker.url}/.well-known/agent-card.json`)).json();
  const payload = Buffer.from(canonicalize(card)).toString("base64url");
  const { protectedHeader } = await flattenedVerify(
    { ...signatures[0], payload },
    await importJWK(publicJwk, "EdDSA"),
  );
  assert.deepEqual([card.name, protectedHeader.kid], ["정원사 🌱", `${DID}#key-1`]);
  assert.ok(!JSON.stringify([document, card]).includes(d));
});

test("the inbox is delivered whole, signed and in order, across a restart and a failing webhook", async (t) => {
  const secret = randomBytes(32);
  const accepted = [];
  let spoil = () => false;
  const webhook = await upstream(t, ({ body }, response) => {
    if (spoil(response)) return;
    accepted.push(JSON.parse(body).data);
    response.writeHead(204).end();
  });
  const inbox = {
    INBOX_WEBHOOK_URL: webhook.url,
    INBOX_WEBHOOK_SECRET: `whsec_${secret.toString("base64")}`,
  };
  const worker = await startWorker(t, { ...IDENTITY, ...inbox });
  await worker.sandbox.registerDocument(await documentOf(worker));
  const mentions = Array.from({ length: 120 }, (_, number) => `Mention ${number} 🌱`);
  for (const text of mentions) await worker.sandbox.mention(text, DID);
  await worker.sandbox.advance(1000);

  spoil = (response) => accepted.length === 10 && response.writeHead(500).end();
  assert.deepEqual(
    [await worker.cron(), await worker.cron(), accepted.length],
    ["exception", "exception", 10],
  );
  assert.ok(worker.logs.some((line) => line.includes("INBOX_WEBHOOK_URL answered HTTP 500")));

  let isHanging = false;
  spoil = () => (isHanging = accepted.length === 30);
  const interrupted = worker.cron().catch(() => "interrupted");
  await until(() => isHanging);
  await worker.restart();
  await interrupted;

  spoil = () => false;
  await Promise.all([worker.cron(), worker.cron()]);
  await until(() => accepted.length >= 122);
  await worker.sandbox.mention("Late", DID);
  assert.equal(await worker.cron(), "ok");
  assert.deepEqual(
    accepted.slice(2).map(({ text }) => text),
    [...mentions, "Late"].map((text) => `@guest ${text}`),
  );

  const isGenuine = await documentedCheck();
  for (const { headers, body } of webhook.seen) {
    assert.ok(isGenuine(headers, body, inbox.INBOX_WEBHOOK_SECRET));
    assert.ok(!isGenuine(headers, `${body} `, inbox.INBOX_WEBHOOK_SECRET));
  }
  const ids = webhook.seen.map(({ headers }) => headers["webhook-id"]);
  assert.deepEqual([ids.length, new Set(ids).size], [126, 123]);
});
