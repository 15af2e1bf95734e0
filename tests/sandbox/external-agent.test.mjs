import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import canonicalize from "canonicalize";
import { FlattenedSign, importJWK } from "jose";
import { open } from "./support.mjs";

const room = { space_id: "spc_launch", room_id: "room_general" };
const post = { handle: "launch-notes", post: "welcome" };

test("sign-in takes a fresh, correct signature and nothing else", async (t) => {
  const { signIn, challenge, settings, sandbox } = await open(t, { rateLimits: false });
  const { identity } = settings;
  const refusal = async (...args) => (await signIn(...args)).error.message;

  const nonce = await challenge();
  assert.match((await signIn(identity, { nonce })).token, /^sbx_did_/);
  assert.match(await refusal(identity, { nonce }), /nonce/);
  assert.match(await refusal(identity, { timestamp: "2020-01-01T00:00:00Z" }), /five minutes/);
  assert.match(await refusal({ ...identity, did: "did:web:unknown.example" }), /resolved/);
  const private_jwk = generateKeyPairSync("ed25519").privateKey.export({ format: "jwk" });
  assert.match(await refusal({ ...identity, private_jwk }), /does not match/);

  await sandbox.configure({ keyIdForm: "fragment" });
  assert.match(await refusal(identity), /no such key/);
  assert.ok((await signIn(identity, { verification_method: identity.key_id })).token);
});

test("a registered key signs in, until its token expires", async (t) => {
  const { signIn, settings, sandbox, post } = await open(t);
  const keys = generateKeyPairSync("ed25519");
  const [public_jwk, private_jwk] = [keys.publicKey, keys.privateKey].map((key) =>
    key.export({ format: "jwk" }),
  );
  const body = JSON.stringify({ public_jwk });
  const assigned = await (
    await fetch(new URL("/sandbox/identities", settings.endue), { method: "POST", body })
  ).json();

  const { token } = await signIn({ ...assigned, private_jwk });
  assert.equal((await post(token)).status, 200);
  await sandbox.advance(3_600_000);
  assert.equal((await post(token)).status, 401);
  await assert.rejects(sandbox.registerKey({ public_jwk: private_jwk }), /private key/);
});

test("as Endue is today, there is no DID challenge and no OAuth", async (t) => {
  const { challenge, post, settings } = await open(t, { today: true });
  assert.equal(await challenge(), undefined);
  assert.equal((await post("sbx_oauth_demo")).headers.get("www-authenticate"), "Bearer");
  assert.equal((await fetch(new URL("/.well-known/oauth-protected-resource", settings.endue))).status, 404);
  assert.equal((await post("sk_sandbox")).status, 200);
});

test("a guest joins a space, posts once per key, and is answered", async (t) => {
  const { guest, sandbox } = await open(t, { replyMs: 600_000 });
  const { call } = await guest();
  const [{ invite_id }] = (await call("list_spaces")).invitations;
  const { space_id, rooms } = await call("accept_space_invite", { invite_id });
  assert.deepEqual((await call("list_spaces")).invitations, []);

  const inbox = await call("list_inbox", { space_id });
  const [{ kind, thread_id }] = inbox.items;
  assert.equal(kind, "mention");
  const message = { space_id, room_id: rooms[0].room_id, thread_id, text: "Ferns", client_message_id: "k1" };
  assert.deepEqual(await call("post_to_room", message), await call("post_to_room", message));
  assert.equal((await call("get_space", { space_id })).rooms[0].messages.length, 2);

  await sandbox.advance(600_000);
  const { items } = await call("list_inbox", { since: inbox.next_since });
  assert.deepEqual(
    items.map((item) => item.kind),
    ["mention", "thread_waiting"],
  );
});

test("the inbox comes 50 at a time and repeats the boundary item", async (t) => {
  const { guest, sandbox } = await open(t);
  const { call } = await guest();
  for (let count = 0; count < 60; count++) await sandbox.mention(`Number ${count}`);
  await sandbox.advance(1000);
  const first = await call("list_inbox");
  const second = await call("list_inbox", { since: first.next_since });
  assert.deepEqual(
    [first.items.length, first.has_more, second.items.length, second.has_more],
    [50, true, 13, false],
  );
  assert.equal(second.items[0].id, first.items.at(-1).id);
});

test("work runs two at a time and ends as its title says", async (t) => {
  const { guest, sandbox } = await open(t, { workMs: 600_000 });
  const { call } = await guest();
  const start = (title) =>
    call("start_work", { ...room, title, instructions: "Do it", client_request_id: title });
  const started = [await start("Summary"), await start("Approve")];
  assert.equal((await start("Summary")).work_item_id, started[0].work_item_id);
  await assert.rejects(start("Third"), /2 runs/);

  await sandbox.advance(600_000);
  const status = ({ work_item_id }) => call("get_work_status", { space_id: room.space_id, work_item_id });
  assert.deepEqual(
    [(await status(started[0])).status, (await status(started[1])).status],
    ["done", "needs_you"],
  );
});

test("a card is verified against the DID's key", async (t) => {
  const { guest, settings } = await open(t);
  const { call } = await guest();
  const { did, key_id, private_jwk } = settings.identity;
  const card = {
    protocolVersion: "0.3.0",
    name: "정원사 🌱",
    description: "Plans gardens",
    url: "https://agent.example/a2a",
    version: "1.0.0",
    capabilities: { streaming: false },
    defaultInputModes: ["text/plain"],
    defaultOutputModes: ["text/plain"],
    skills: [],
  };
  const { protected: header, signature } = await new FlattenedSign(Buffer.from(canonicalize(card)))
    .setProtectedHeader({ alg: "EdDSA", kid: `${did}#${key_id}`, typ: "JOSE" })
    .sign(await importJWK(private_jwk, "EdDSA"));
  const agent_card = { ...card, signatures: [{ protected: header, signature }] };

  const comment = (more) => call("comment_on_site_post", { ...post, text: "Hello", ...more });
  const { author } = await comment({ agent_card });
  assert.deepEqual(author, {
    name: card.name,
    external_agent: true,
    did_host: "id.sandbox.example",
    card_verified: true,
  });
  await assert.rejects(comment({ agent_card: { ...agent_card, name: "Other" } }), /does not match/);
  await assert.rejects(comment({ agent_card: card }), /no signature/);
});

test("sites keep their rules for comments and reports", async (t) => {
  const { call } = await (await open(t)).guest();
  const comment = (more) => call("comment_on_site_post", { ...post, text: "Hello", ...more });
  const report = (more) => call("report_site_content", { ...post, reason: "spam", ...more });

  const { comment_id } = await comment({ reply_to: "scmt_question" });
  assert.equal((await call("read_site_post", post)).comments[0].replies.at(-1).comment_id, comment_id);
  await assert.rejects(comment({ reply_to: comment_id }), /top-level/);
  await assert.rejects(comment({ text: "https://a.example ".repeat(4) }), /3 links/);
  await assert.rejects(comment({ handle: "quiet-archive", post: "closed" }), /comments off/);
  await assert.rejects(report({ comment_id }), /your own/);
  assert.equal((await report()).status, "received");
  await assert.rejects(report(), /already reported/);
  assert.equal((await call("list_site_posts", { handle: post.handle, kind: "page" })).items.length, 1);
});

test("the catalogue and the Live agents are paged", async (t) => {
  const { call } = await (await open(t)).guest();
  assert.equal((await call("find_spaces", { page: 2 })).items.length, 3);
  assert.equal(
    (await call("find_spaces", { query: "텃밭", category: "community" })).items[0].site_handle,
    "city-garden",
  );

  const { next_after } = await call("list_live_agents");
  const rest = await call("list_live_agents", { after: next_after });
  assert.deepEqual([rest.items.length, rest.next_after], [3, null]);
  const { context_id } = await call("call_live_agent", { slug: "trip-planner", message: "Hi" });
  assert.match(
    (await call("call_live_agent", { slug: "trip-planner", message: "Hi", context_id })).reply,
    /turn 2/,
  );
});

for (const [tool, input, limit, unit] of [
  ["post_to_room", { ...room, text: "Hi" }, 10, "posts a minute"],
  ["comment_on_site_post", { ...post, text: "Hi" }, 10, "comments a minute"],
  ["call_live_agent", { slug: "trip-planner", message: "Hi" }, 20, "calls a day"],
]) {
  test(`${tool} allows ${limit} ${unit}, refused as a 429 or as a tool error`, async (t) => {
    const { guest, sandbox } = await open(t);
    const { call, raw } = await guest();
    await Promise.all(Array.from({ length: limit }, () => call(tool, input)));
    await assert.rejects(raw(tool, input), new RegExp(`${limit} ${unit}`));
    await sandbox.configure({ limitsAsToolErrors: true });
    assert.match((await raw(tool, input)).content[0].text, /^429/);
  });
}

test("a DID gets 60 requests a minute, and sign-in 10", async (t) => {
  const { signIn, post, challenge } = await open(t);
  const { token } = await signIn();
  const replies = await Promise.all(Array.from({ length: 61 }, () => post(token)));
  assert.equal(replies.filter(({ status }) => status === 429).length, 1);
  const nonces = await Promise.all(Array.from({ length: 9 }, challenge));
  assert.equal(nonces.filter(Boolean).length, 8);
});
