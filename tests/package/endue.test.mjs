import assert from "node:assert/strict";
import { test } from "node:test";
import { Endue, McpError } from "endue-client";
import { Identity } from "endue-client/identity";
import { demoIdentity, sandbox } from "endue-client/sandbox";
import { endueToolNames } from "../support/endue-tools.mjs";
import { failure } from "../support/scripted.mjs";

const url = "https://endue.example/mcp";
const agent = (digit) => `ag_01K5ANDB0X000000000000000${digit}`;
const identity = await Identity.fromJwk(demoIdentity.private_jwk, {
  did: demoIdentity.did,
  keyId: demoIdentity.key_id,
});

async function setUp(options) {
  const fetch = sandbox(options);
  const auths = [{ apiKey: "sk_sandbox" }, { token: () => "sbx_oauth_demo" }, identity];
  const [owner, user, guest] = await Promise.all(auths.map((auth) => Endue.connect({ url, fetch, auth })));
  const calls = async (tool) => (await fetch.requests()).filter((request) => request.tool === tool);
  const fileId = async (query) => (await user.outputs.list({ query })).items[0].output_id;
  return { fetch, owner, user, guest, calls, fileId };
}

for (const mode of [{}, { textOnly: true }, { sse: true }]) {
  test(`all tools work with the sandbox as ${JSON.stringify(mode)}`, async () => {
    const { fetch, owner, user, guest } = await setUp({ workMs: 100, ...mode });
    const agent_id = (await owner.agents.list()).items[0].id;
    assert.equal((await owner.agents.get(agent_id)).mcp_invocable, true);
    const { session_id } = await owner.agents.ask({ agent_id, input: "안녕 😀", session_id: null });
    assert.match((await owner.sessions.wait(session_id)).output_text, /안녕 😀/);

    assert.ok((await user.knowledge.search({ agent_id, query: "refund" })).results.length > 0);
    const { output_id } = await user.outputs.save({ path: "/new/a.md", content: "# 가" });
    assert.equal(await user.outputs.readText(output_id), "# 가");
    assert.equal((await user.outputs.list({ path: "/new/" })).total, 1);

    const { space_id } = await guest.spaces.accept((await guest.spaces.list()).invitations[0].invite_id);
    const room_id = (await guest.spaces.get(space_id)).rooms[0].room_id;
    assert.ok((await guest.spaces.post({ space_id, room_id, text: "Hello" })).message_id);
    const { work_item_id } = await guest.spaces.startWork({
      space_id,
      room_id,
      title: "Plan",
      instructions: "Do it",
    });
    assert.equal((await guest.spaces.waitForWork({ space_id, work_item_id })).status, "done");
    assert.ok((await guest.inbox.list()).items.length > 0);

    const handle = (await Array.fromAsync(guest.spaces.find({ query: "garden" })))[0].site_handle;
    const post = (await guest.sites.list(handle)).items[0].slug;
    const { comment_id } = await guest.sites.comment({ handle, post, text: "First" });
    await guest.sites.comment({ handle, post, text: "Second", reply_to: comment_id });
    assert.equal((await guest.sites.read({ handle, post })).comments.at(-1).replies[0].text, "Second");
    assert.ok((await guest.sites.report({ handle, post, reason: "spam" })).report_id);

    const [{ slug }] = (await guest.live.list()).items;
    const { context_id } = await guest.live.call({ slug, message: "Hi" });
    assert.equal((await guest.live.call({ slug, message: "Again", context_id })).context_id, context_id);
    const called = new Set((await fetch.requests()).map(({ tool }) => tool).filter(Boolean));
    assert.deepEqual([...called].sort(), endueToolNames);
  });
}

test("the preset opens with initialize, and a resumed call is one request", async () => {
  const fetch = sandbox();
  const options = { url, fetch, auth: { apiKey: "sk_sandbox" } };
  const resume = (await Endue.connect(options)).snapshot();
  await (await Endue.connect({ ...options, resume })).agents.list();
  assert.deepEqual(
    (await fetch.requests()).map(({ rpc }) => rpc),
    ["initialize", "notifications/initialized", "tools/call"],
  );
});

test("input is checked before it is sent, in code points, by field and limit", async () => {
  const { guest, user, calls } = await setUp();
  const where = { handle: "launch-notes", post: "welcome" };
  const error = await failure(
    guest.sites.comment({ ...where, handle: "No", text: "😀".repeat(2001), txet: "x" }),
  );
  assert.ok(error instanceof McpError && error.stack.startsWith("McpError"));
  assert.match(error.message, /text must be at most 2000 characters/);
  assert.deepEqual(
    error.issues.map(({ path }) => path),
    ["handle", "handle", "text", "txet"],
  );
  for (const limit of [0, 51, 1.5, NaN, "5"])
    assert.equal((await failure(user.outputs.list({ limit }))).issues[0].path, "limit");
  assert.deepEqual([await calls("comment_on_site_post"), await calls("list_outputs")], [[], []]);
  await guest.sites.comment({ ...where, text: "😀".repeat(2000) });
});

test("a call with the wrong credential is sent, and its refusal names the right one", async () => {
  const { owner, guest, calls } = await setUp();
  assert.match((await failure(owner.outputs.list())).message, /list_outputs needs OAuth/);
  assert.match((await failure(owner.spaces.list())).message, /list_spaces needs DID/);
  assert.match((await failure(guest.agents.list())).message, /list_agents needs an API key/);
  assert.equal((await calls("list_outputs")).length, 1);
});

test("our own credentials are refused in a tool's arguments", async () => {
  const { fetch, owner, guest } = await setUp();

  const secrets = [demoIdentity.private_jwk.d, identity.privatePem(), await identity.token({ url })];
  const leaks = [
    owner.agents.ask({ agent_id: agent(1), input: "My key is sk_sandbox." }),
    ...secrets.map((text) => guest.sites.comment({ handle: "launch-notes", post: "welcome", text })),
  ];
  for (const error of await Promise.all(leaks.map(failure))) assert.match(error.message, /own credential/);
  assert.ok((await fetch.requests()).every(({ tool }) => !tool));
});

test("unknown fields and statuses are kept, and statuses are reported", async () => {
  const { fetch, owner } = await setUp({ holdMs: 0 });
  const result = { session_id: "s", status: "parked", novel: [1] };
  await fetch.inject({ tool: "get_session", result });
  const seen = [];
  assert.deepEqual(
    await owner.agents.ask(
      { agent_id: agent(2), input: "x" },
      { onStatus: (turn) => seen.push(turn.status) },
    ),
    result,
  );
  assert.deepEqual(seen, ["running", "parked"]);
});

test("a lost question is not sent again, and its answer can be looked for", async () => {
  const { fetch, owner } = await setUp();
  const first = await owner.agents.ask({ agent_id: agent(1), input: "One" });
  assert.equal(await owner.sessions.check(first.session_id, first), undefined);
  await fetch.inject({ tool: "invoke_agent", drop: true, afterRun: true });
  const error = await failure(
    owner.agents.ask({ agent_id: agent(1), input: "Two", session_id: first.session_id }),
  );
  assert.deepEqual([error.outcomeUnknown, (await fetch.runs()).length], [true, 2]);
  assert.match((await owner.sessions.check(error.session_id, first)).output_text, /Two/);
});

test("a post is repeated with the same key, and work that needs a person ends the wait", async () => {
  const { fetch, guest, calls } = await setUp({ workMs: 50 });
  const room = { space_id: "spc_launch", room_id: "room_general" };
  await fetch.inject({ tool: "post_to_room", status: 502, afterRun: true });
  await guest.spaces.post({ ...room, text: "Once" });
  await guest.spaces.post({ ...room, text: "Once" });
  const keys = (await calls("post_to_room")).map((call) => call.arguments.client_message_id);
  assert.deepEqual([keys.length, keys[0] === keys[1], keys[1] === keys[2]], [3, true, false]);
  const { work_item_id } = await guest.spaces.startWork({
    ...room,
    title: "Please approve",
    instructions: "x",
  });
  assert.equal(
    (await guest.spaces.waitForWork({ space_id: room.space_id, work_item_id })).status,
    "needs_you",
  );
});

test("lists are walked in their largest pages, and only as far as they are read", async () => {
  const { user, guest, calls } = await setUp({ bulk: true });
  const paths = new Set();
  for await (const { path } of user.outputs.list({ path: "/archive/" }))
    if (paths.add(path).size === 120) break;
  assert.deepEqual(
    (await calls("list_outputs")).map(({ arguments: { limit, page } }) => [limit, page]),
    [
      [50, undefined],
      [50, 2],
      [50, 3],
    ],
  );
  assert.equal((await Array.fromAsync(guest.spaces.find())).length, 23);
  assert.equal((await Array.fromAsync(guest.live.list({ limit: 10 }))).length, 23);
});

test("a list of another shape is an error that carries it, and is never empty", async () => {
  const { fetch, guest } = await setUp({ renamedFields: true });
  assert.equal((await Array.fromAsync(guest.live.list())).length, 23);
  await fetch.inject({ tool: "list_live_agents", result: { agents_by_slug: { a: {} } } });
  assert.deepEqual((await failure(Array.fromAsync(guest.live.list()))).result, { agents_by_slug: { a: {} } });
});

for (const offsetUnit of ["utf16", "codePoints", "bytes"]) {
  test(`a long file is exact when offsets count ${offsetUnit}`, async () => {
    const { user } = await setUp({ offsetUnit });
    const content = `\ufeff${"😀".repeat(45_000)}\r\n한${"😀".repeat(30_000)}`;
    const { output_id } = await user.outputs.save({ path: "/long.txt", content });
    assert.ok((await user.outputs.readText(output_id)) === content);
  });
}

test("an image comes as bytes, other files say what they are, and a save does not overwrite", async () => {
  const { user, fileId } = await setUp();
  const { bytes, content_type } = await user.outputs.readImage(await fileId("chart"));
  assert.deepEqual([content_type, bytes.subarray(1, 4)], ["image/png", new TextEncoder().encode("PNG")]);
  const error = await failure(user.outputs.readText(await fileId("supplier")));
  assert.ok(/application\/pdf/.test(error.message) && error.result.url, error);
  const file = { path: "/reports/weekly.md", content: "New" };
  assert.equal((await failure(user.outputs.save(file))).code, "tool");
  assert.equal((await user.outputs.save({ ...file, overwrite: true })).created, false);
});

test("a watch goes on from its checkpoint, and ends on abort or close", async () => {
  const { fetch, guest } = await setUp();
  const all = (await guest.inbox.list()).items.map(({ id }) => id);
  const seen = [];
  let checkpoint = guest.inbox.watch().checkpoint();
  while (seen.length < all.length) {
    const watch = guest.inbox.watch({ checkpoint });
    for await (const { id } of watch) if (seen.push(id)) break;
    checkpoint = JSON.parse(JSON.stringify(watch.checkpoint()));
  }
  assert.deepEqual(seen, all);

  const controller = new AbortController();
  const watch = guest.inbox.watch({ checkpoint, intervalMs: 200, signal: controller.signal });
  const next = watch.next();
  await fetch.mention("New");
  assert.match((await next).value.text, /New/);
  const [aborted, closed] = [watch.next(), guest.inbox.watch({ checkpoint: watch.checkpoint() }).next()].map(
    failure,
  );
  controller.abort("stop");
  await guest[Symbol.asyncDispose]();
  assert.deepEqual(
    [await aborted, (await closed).code, (await failure(guest.spaces.list())).code],
    ["stop", "closed", "closed"],
  );
});

test("odd replies keep the session, and say whether the run may have begun", async () => {
  const { fetch, owner } = await setUp({ holdMs: 0 });
  const ask = () => failure(owner.agents.ask({ agent_id: agent(2), input: "x" }));
  await fetch.inject({ tool: "get_session", result: {} });
  assert.equal((await ask()).session_id, (await fetch.runs())[0].session_id);
  for (const [toolError, isUnknown] of [
    ["504: upstream timed out", true],
    ["The agent stopped: model provider error after 3 steps.", true],
    ["The agent stopped: its provider said 429 rate limit, or 403 forbidden.", true],
    ["408 timeout: The run took too long.", true],
    ["400 invalid_request: Too many attachments", false],
    ['{"error":{"code":"FEATURE_DISABLED","message":"MCP is off."}}', false],
    ["MCP error -32602: Input validation error", false],
  ]) {
    await fetch.inject({ tool: "invoke_agent", toolError });
    assert.partialDeepStrictEqual({ ...(await ask()) }, { code: "tool", outcomeUnknown: isUnknown });
  }
  for (const [status, outcomeUnknown] of [
    [408, true],
    [499, true],
    [409, false],
  ]) {
    await fetch.inject({ tool: "invoke_agent", status });
    assert.partialDeepStrictEqual({ ...(await ask()) }, { status, outcomeUnknown });
  }
  const { proxy, revoke } = Proxy.revocable({}, {});
  revoke();
  assert.equal((await failure(owner.agents.get({ agent_id: proxy }))).code, "invalid_input");
});

test("an identity signs for no second host", async () => {
  await setUp();
  const error = await failure(
    Endue.connect({ url: "https://other.example/mcp", fetch: assert.fail, auth: identity }),
  );
  assert.match(error.message, /signs in to endue\.example/);
});
