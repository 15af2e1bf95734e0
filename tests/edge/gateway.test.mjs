import assert from "node:assert/strict";
import { test } from "node:test";
import { clearOfMidnight, until } from "./support.mjs";
import { refusal, visitor } from "./visitor.mjs";
import { agentId, GATEWAY, startWorker } from "./workerd.mjs";

const [FIRST, SECOND, THIRD] = ["c/turns/1", "c/turns/2", "c/turns/3"];
const inputs = async (sandbox) => (await sandbox.runs()).map((run) => run.input);

test("a conversation continues, and a warm gateway spends one request per question", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const guest = visitor(worker);
  assert.match((await guest.ask(FIRST, "안녕 👋")).answer, /안녕 👋[^]*turn 1/);
  const before = (await worker.sandbox.requests()).length;
  assert.match((await guest.ask(SECOND, "More")).answer, /turn 2/);
  await worker.restart();
  assert.match((await guest.ask(THIRD, "After a restart")).answer, /turn 3/);

  const later = (await worker.sandbox.requests()).slice(before);
  assert.deepEqual(
    later.map(({ tool }) => tool),
    ["invoke_agent", "invoke_agent"],
  );
  assert.deepEqual(
    (await guest.show("c")).turns.map(({ id }) => id),
    ["1", "2", "3"],
  );
});

test("a visitor cannot read or continue another's conversation", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const [owner, other] = [visitor(worker), visitor(worker)];
  const turn = await owner.ask(FIRST, "Private");
  const [{ session_id }] = await worker.sandbox.runs();
  assert.ok(!JSON.stringify(turn).includes(session_id));

  assert.deepEqual(await refusal(await other.send(FIRST)), [404, "not_found"]);
  assert.deepEqual(await other.show("c"), { turns: [] });
  assert.deepEqual(await refusal(await other.put(SECOND, { input: "Hi", session_id })), [
    400,
    "invalid_question",
  ]);
  assert.match((await other.ask(SECOND, "Mine")).answer, /turn 1/);
  assert.notEqual((await worker.sandbox.runs())[1].session_id, session_id);
});

test("what is not allowed is refused before it costs anything", async (t) => {
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_MAX_INPUT: 10 });
  const { put, send, ask } = visitor(worker);
  const hello = { input: "Hello" };
  for (const [response, expected] of [
    [await put(FIRST, hello, { origin: "https://other.example" }), [403, "origin_not_allowed"]],
    [
      await fetch(`${worker.url}/gateway/conversations/${FIRST}`, { method: "PUT" }),
      [403, "origin_not_allowed"],
    ],
    [await put(FIRST, hello, { authorization: "Bearer short" }), [401, "no_visitor"]],
    [await put(FIRST, { ...hello, agent: agentId(5) }), [403, "agent_not_listed"]],
    [await put(FIRST, { input: "😀".repeat(11) }), [413, "too_long"]],
    [await put(FIRST, { input: "x".repeat(50_000) }), [413, "too_long"]],
    [await put(FIRST, { input: " \n" }), [400, "invalid_question"]],
    [await send(FIRST, { method: "PUT", body: "{" }), [400, "invalid_question"]],
    [await put("c/turns/a%2Fb", hello), [400, "invalid_id"]],
  ]) {
    assert.deepEqual(await refusal(response), expected);
  }
  assert.deepEqual(await worker.sandbox.requests(), []);
  assert.equal((await ask(FIRST, "😀".repeat(10))).status, "completed");
  assert.deepEqual(await refusal(await put(SECOND, { ...hello, agent: "slow" })), [409, "conversation_over"]);
});

test("a visitor's limits follow the network address, not the token", async (t) => {
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_RUNS_PER_MINUTE: 2, GATEWAY_RUNS_PER_DAY: "3" });
  const from = (address) => visitor(worker, { address }).put(FIRST, { input: "Hi" });
  assert.deepEqual([(await from("2001:db8::1")).status, (await from("2001:db8::2")).status], [202, 202]);
  const third = await from("2001:db8::3");
  assert.ok(third.headers.get("retry-after") <= 60);
  assert.deepEqual(await refusal(third), [429, "too_fast"]);
  assert.equal((await from("2001:db8:0:1::1")).status, 202);

  await worker.restart({ GATEWAY_RUNS_PER_MINUTE: 100 });
  assert.equal((await from("2001:db8::4")).status, 202);
  assert.deepEqual(await refusal(await from("2001:db8::5")), [429, "daily_limit"]);
  assert.ok(!JSON.stringify(await worker.storage("DESK", "desk")).includes("db8"));
});

test("a question that surely did not run is given back to the day's limits, and no other is", async (t) => {
  const limits = { GATEWAY_DAILY_CAP: 3, GATEWAY_RUNS_PER_DAY: 2, GATEWAY_RUNS_PER_MINUTE: 4 };
  const worker = await startWorker(t, { ...GATEWAY, ...limits });
  await clearOfMidnight();
  const [guest, other] = [visitor(worker), visitor(worker)];
  for (const [turn, fault, status] of [
    ["1", { status: 401 }, "refused"],
    ["2", { status: 403 }, "refused"],
    ["3", { toolError: "Step limit reached", afterRun: true }, "unknown"],
    ["4", { drop: true, afterRun: true }, "unknown"],
  ]) {
    await worker.sandbox.inject({ tool: "invoke_agent", ...fault });
    assert.equal((await guest.ask(`c/turns/${turn}`, "Hi")).status, status);
  }
  assert.deepEqual(await refusal(await guest.put("c/turns/5", { input: "Hi" })), [429, "daily_limit"]);
  assert.equal((await other.ask(FIRST, "Hi")).status, "completed");
  assert.deepEqual(await refusal(await other.put(SECOND, { input: "Hi" })), [429, "daily_cap"]);
  assert.equal((await worker.sandbox.runs()).length, 3);
});

test("no more than 1,000 questions a day are given back", async (t) => {
  const worker = await startWorker(t, { ...GATEWAY, ENDUE_API_KEY: "sk_wrong", GATEWAY_DAILY_CAP: 1 });
  await clearOfMidnight();
  const day = `${Math.floor(Date.now() / 86_400_000)}`.padStart(6, "0");
  await worker.storage("DESK", "desk", { [`day/${day}/refunded`]: { version: 1, value: 999 } });
  const guest = visitor(worker);
  for (const turn of [FIRST, SECOND]) assert.equal((await guest.ask(turn, "Hi")).status, "refused");
  assert.deepEqual(await refusal(await guest.put(THIRD, { input: "Hi" })), [429, "daily_cap"]);
});

test("a question that arrives twice runs once, and its status streams", async (t) => {
  const worker = await startWorker(t, GATEWAY, { approvalMs: null });
  const guest = visitor(worker);
  const question = { input: "Ship it", agent: "careful" };
  const replies = await Promise.all(Array.from({ length: 5 }, () => guest.put(FIRST, question)));
  assert.deepEqual(replies.map(({ status }) => status).sort(), [200, 200, 200, 200, 202]);
  assert.deepEqual(await refusal(await guest.put(FIRST, { input: "Other" })), [409, "id_taken"]);
  assert.deepEqual(await refusal(await guest.put(SECOND, question)), [409, "busy"]);

  await guest.reaches(FIRST, ({ status }) => status === "awaiting_approval");
  const stream = await guest.send(FIRST, { headers: { accept: "text/event-stream" } });
  await worker.sandbox.approve();
  assert.deepEqual((await stream.text()).match(/(?<="status":")\w+/g), ["awaiting_approval", "completed"]);
  assert.deepEqual(await inputs(worker.sandbox), ["Ship it"]);
});

test("a run goes on with no visitor watching, and across a restart", async (t) => {
  const worker = await startWorker(t, GATEWAY, { holdMs: 0, slowMs: 600_000 });
  const guest = visitor(worker);
  await guest.put(FIRST, { input: "Research", agent: "slow" });
  await guest.reaches(FIRST, ({ status }) => status === "running");
  await until(async () => (await worker.sandbox.requests()).some(({ tool }) => tool === "get_session"));
  await worker.restart();
  await worker.sandbox.advance(600_000);

  // Reading storage wakes the object, as its alarm would, without asking about this turn.
  await until(async () => JSON.stringify(await worker.storage("DESK", "desk")).includes("completed"));
  assert.match((await guest.show(FIRST)).answer, /home batteries/);
  assert.deepEqual(await inputs(worker.sandbox), ["Research"]);
});

test("a restart never sends a question twice, and sends those that were still queued", async (t) => {
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_OPEN_QUESTIONS: 1 });
  const [sent, queued] = [visitor(worker), visitor(worker)];
  await sent.put(FIRST, { input: "Sent", agent: "slow" });
  await until(async () => (await worker.sandbox.runs()).length === 1);
  await queued.put(FIRST, { input: "Queued" });
  await worker.restart();

  assert.equal((await sent.answer(FIRST)).status, "unknown");
  assert.equal((await queued.answer(FIRST)).status, "completed");
  assert.deepEqual(await inputs(worker.sandbox), ["Sent", "Queued"]);
});

test("a lost reply is looked up in the session, and the last answer never passes for it", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const guest = visitor(worker);
  await guest.ask(FIRST, "One");
  await worker.sandbox.inject({ tool: "invoke_agent", drop: true, afterRun: true });
  assert.match((await guest.ask(SECOND, "Two")).answer, /Two[^]*turn 2/);
  await worker.sandbox.inject({ tool: "invoke_agent", status: 502 });
  const lost = await guest.ask(THIRD, "Three");
  assert.deepEqual([lost.status, lost.answer], ["unknown", null]);
  assert.deepEqual(await inputs(worker.sandbox), ["One", "Two"]);
});

test("the largest answers are cut to what can be stored, and fill their conversation", async (t) => {
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_MAX_INPUT: 50_000 });
  const guest = visitor(worker);
  const result = { session_id: "s", status: "completed", output_text: "*한*\n\u0001".repeat(200_000) };
  await worker.sandbox.inject({ tool: "invoke_agent", result, times: 2 });
  for (const turn of [FIRST, SECOND]) {
    assert.match(
      (await guest.ask(turn, "한".repeat(50_000))).answer.slice(100_000),
      /^\s+\[The answer was cut here/,
    );
  }
  assert.equal((await guest.show("c")).turns.length, 2);
  assert.deepEqual(await refusal(await guest.put(THIRD, { input: "More" })), [409, "conversation_over"]);
});

test("a short answer cannot swell into a huge tree", async (t) => {
  const worker = await startWorker(t, GATEWAY);
  const output_text = `${"|a".repeat(300)}\n${"|-".repeat(300)}\n${"b\n".repeat(400)}`;
  await worker.sandbox.inject({ tool: "invoke_agent", result: { status: "completed", output_text } });
  const { answer_nodes } = await visitor(worker).ask(FIRST, "Repeat this table");
  assert.ok(JSON.stringify(answer_nodes).length < 2 * output_text.length);
  assert.deepEqual(answer_nodes, [{ tag: "pre", children: [output_text] }]);
});

test("the key is in no reply, log or storage, even when Endue repeats it", async (t) => {
  const key = "sk_planted_0123456789abcdef";
  const worker = await startWorker(t, { ...GATEWAY, ENDUE_API_KEY: ` Bearer ${key}\n` }, { anyKey: true });
  const guest = visitor(worker);
  await worker.sandbox.inject({ tool: "invoke_agent", toolError: `403: ${key} may not` });
  await worker.sandbox.inject({
    tool: "invoke_agent",
    result: { status: "completed", output_text: `It is ${key}.` },
  });
  await worker.sandbox.inject({ tool: "invoke_agent", status: 401 });
  const turns = [await guest.ask(FIRST, "A"), await guest.ask(SECOND, "B"), await guest.ask(THIRD, "C")];
  assert.deepEqual(
    turns.map(({ status, answer }) => answer ?? status),
    ["refused", "It is [redacted].", "refused"],
  );

  await until(() => worker.logs.some((line) => line.includes("The API key was refused")));
  const pages = ["/health", "/gateway", "/endue-chat.js", "/"].map(async (path) =>
    (await fetch(worker.url + path)).text(),
  );
  const everything = [turns, worker.logs, await Promise.all(pages), await worker.storage("DESK", "desk")];
  assert.ok(!JSON.stringify(everything).includes(key));
  assert.equal((await worker.sandbox.requests())[0].headers.authorization, `Bearer ${key}`);
});
