import assert from "node:assert/strict";
import { test } from "node:test";
import { endueToolNames } from "../support/endue-tools.mjs";
import { agentId, open } from "./support.mjs";

test("the official client lists the tools and holds a conversation", async (t) => {
  const { connect, sandbox } = await open(t);
  const { client, call, raw } = await connect("sk_sandbox");
  const { tools } = await client.listTools();
  assert.deepEqual(tools.map(({ name }) => name).sort(), endueToolNames);

  const listed = await raw("list_agents");
  assert.deepEqual(JSON.parse(listed.content[0].text), listed.structuredContent);
  const [{ id }] = listed.structuredContent.items;
  assert.match(id, /^ag_[0-9A-HJKMNP-TV-Z]{26}$/);
  assert.equal((await call("get_agent", { agent_id: id })).mcp_invocable, true);

  const first = await call("invoke_agent", { agent_id: id, input: "안녕 👋" });
  assert.match(first.output_text, /안녕 👋[^]*turn 1/);
  const second = await call("invoke_agent", { agent_id: id, input: "More", session_id: first.session_id });
  assert.match(second.output_text, /More[^]*turn 2/);
  assert.deepEqual(await call("get_session", { session_id: first.session_id }), second);
  assert.equal((await sandbox.runs()).length, 2);
});

test("agents answer slowly, after an approval, with a failure, or not at all", async (t) => {
  const { connect, sandbox } = await open(t, { holdMs: 10, slowMs: 600_000, approvalMs: null });
  const { call } = await connect("sk_sandbox");
  const invoke = (digit, more) => call("invoke_agent", { agent_id: agentId(digit), input: "Go", ...more });
  const statusOf = async ({ session_id }) => (await call("get_session", { session_id })).status;

  const slow = await invoke(2);
  assert.deepEqual([slow.status, slow.output_text], ["running", null]);
  await assert.rejects(invoke(2, { session_id: slow.session_id }), /409/);
  const waiting = await invoke(3);
  await sandbox.advance(600_000);
  assert.deepEqual([await statusOf(slow), await statusOf(waiting)], ["completed", "awaiting_approval"]);
  await sandbox.approve();
  assert.equal(await statusOf(waiting), "completed");

  assert.equal((await invoke(4)).status, "failed");
  await assert.rejects(invoke(6), /403.*MCP is not turned on/);
  await assert.rejects(invoke(9), /404/);
});

test("each credential reaches only its own tools", async (t) => {
  const { connect, guest, post } = await open(t);
  const invocation = { agent_id: agentId(1), input: "Hi" };

  const reader = await connect("sk_sandbox_read");
  await assert.rejects(reader.call("invoke_agent", invocation), /403/);
  const invoker = await connect(null, { headers: { "x-api-key": "sk_sandbox_invoke" } });
  await assert.rejects(invoker.call("list_agents"), /403/);
  assert.equal((await invoker.call("invoke_agent", invocation)).status, "completed");

  const bound = await connect("sk_sandbox_bound");
  assert.equal((await bound.call("list_agents")).items.length, 1);
  await assert.rejects(bound.call("get_agent", { agent_id: agentId(2) }), /404/);
  await assert.rejects(bound.call("list_outputs"), /403/);
  await assert.rejects(bound.call("list_spaces"), /403/);
  await assert.rejects((await guest()).call("list_agents"), /403/);
  assert.equal((await post("sk_unknown")).status, 401);
});

test("arguments and transport are held to the document", async (t) => {
  const { connect, post, settings } = await open(t);
  const { call } = await connect("sbx_oauth_demo");
  await assert.rejects(call("get_agent"), /agent_id is required/);
  await assert.rejects(call("list_agents", { extra: 1 }), /extra is not an argument/);
  await assert.rejects(call("list_outputs", { limit: 51 }), /limit must have maximum 50/);
  await assert.rejects(call("list_outputs", { query: null }), /query must have type/);
  await assert.rejects(call("list_outputs", { query: "😀".repeat(201) }), /maxLength 200/);
  assert.equal((await call("list_outputs", { query: "😀".repeat(200) })).total, 0);
  await assert.rejects(call("list_site_posts", { handle: "Not-Lower" }), /pattern/);

  const statusWith = async (headers) => (await post("sk_sandbox", {}, { headers })).status;
  assert.equal(await statusWith({ accept: "application/json" }), 406);
  assert.equal(await statusWith({ "content-type": "text/plain" }), 415);
  assert.equal(await statusWith({ "mcp-protocol-version": "2026-07-28" }), 400);
  assert.equal(await statusWith({ origin: "http://localhost:1" }), 403);
  assert.equal((await fetch(settings.endue, { headers: { "x-api-key": "sk_sandbox" } })).status, 405);
});

test("an account gets 100 POSTs a minute across its keys", async (t) => {
  const { post, sandbox } = await open(t);
  const replies = await Promise.all(Array.from({ length: 100 }, () => post("sk_sandbox")));
  assert.ok(replies.every((reply) => reply.ok));
  const refused = await post("sk_sandbox_read");
  assert.deepEqual([refused.status, refused.headers.get("x-ratelimit-remaining")], [429, "0"]);
  await sandbox.advance(1000 * refused.headers.get("retry-after"));
  assert.equal((await post("sk_sandbox")).status, 200);
});

test("a fault strikes before or after the run, as often as asked", async (t) => {
  const { post, sandbox } = await open(t);
  const params = { name: "invoke_agent", arguments: { agent_id: agentId(1), input: "Hi" } };
  const invoke = () => post("sk_sandbox", { method: "tools/call", params });

  await sandbox.inject({ tool: "invoke_agent", status: 429, retryAfter: 2, times: 2 });
  await sandbox.inject({ tool: "invoke_agent", drop: true, afterRun: true });
  assert.equal((await invoke()).headers.get("retry-after"), "2");
  await invoke();
  assert.equal((await sandbox.runs()).length, 0);
  await assert.rejects(invoke(), TypeError);
  assert.equal((await sandbox.runs()).length, 1);
  await invoke();
  assert.deepEqual(
    (await sandbox.requests()).map(({ status }) => status),
    [429, 429, null, 200],
  );
  await assert.rejects(sandbox.inject({ dorp: true }), /unknown field `dorp`/);
  await assert.rejects(sandbox.configure({ slowms: 1 }), /unknown field `slowms`/);
});

test("results can come as text only, over an event stream", async (t) => {
  const { connect, post } = await open(t, { textOnly: true, sse: true });
  const result = await (await connect("sk_sandbox")).raw("list_agents");
  assert.equal(result.structuredContent, undefined);
  assert.equal(JSON.parse(result.content[0].text).items.length, 7);
  assert.equal((await post("sk_sandbox")).headers.get("content-type"), "text/event-stream");
});

test("as a function it answers any URL, and an abort ends a held reply", async (t) => {
  const { sandbox } = await open(t, { anyKey: true });
  const params = { name: "invoke_agent", arguments: { agent_id: agentId(2), input: "Hi" } };
  const controller = new AbortController();
  const held = sandbox("https://anywhere.invalid/path", {
    method: "POST",
    signal: controller.signal,
    headers: {
      "x-api-key": "any",
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
  while ((await sandbox.runs()).length === 0) await new Promise(setImmediate);
  controller.abort("stop");
  await assert.rejects(held, (reason) => reason === "stop");
});
