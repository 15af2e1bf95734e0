import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as nextTask } from "node:timers/promises";
import { Endue } from "endue-client";
import { sandbox } from "endue-client/sandbox";
import { failure, until } from "../support/scripted.mjs";

const question = (input) => ({ agent_id: "ag_01K5ANDB0X0000000000000001", input });

async function setUp(t, options) {
  const server = sandbox({ rateLimits: false });
  const sent = [];
  function fetch(url, init) {
    const input = JSON.parse(init.body ?? "{}").params?.arguments?.input;
    if (input) sent.push(input);
    return server(url, init);
  }
  const endue = await Endue.connect({
    url: "https://endue.example/mcp",
    auth: { apiKey: "sk_sandbox" },
    fetch,
    ...options,
  });
  t.after(() => endue.close());
  return { server, endue, sent };
}

test("of 300 questions at once, the journal has exactly those that left", async (t) => {
  const waits = [];
  const { endue, sent } = await setUp(t, { onTrace: (event) => event.type === "wait" && waits.push(event) });
  const journal = [];
  let answered = 0;
  const asks = Array.from({ length: 300 }, (_, index) =>
    endue.agents.ask(question(`q${index}`), { onSending: () => journal.push(`q${index}`) }).then(
      () => void answered++,
      (error) => ({ input: `q${index}`, error }),
    ),
  );
  await until(() => answered > 0 && answered + waits.length >= 300);
  await endue.close();

  assert.ok(journal.length >= 90 && journal.length <= 100, `${journal.length} left`);
  assert.deepEqual(journal, sent);
  const unsent = (await Promise.all(asks)).filter((ended) => ended && !journal.includes(ended.input));
  assert.equal(unsent.length, 300 - journal.length);
  for (const { error } of unsent) assert.deepEqual([error.code, error.outcomeUnknown], ["closed", false]);
});

test("a question waits for it", async (t) => {
  const { endue, sent } = await setUp(t);
  const stored = Promise.withResolvers();
  let isCalled = false;
  const first = endue.agents.ask(question("first"), { onSending: () => ((isCalled = true), stored.promise) });
  await until(() => isCalled);
  await endue.agents.ask(question("second"));
  stored.resolve();
  await first;
  assert.deepEqual(sent, ["second", "first"]);
});

test("if it throws or rejects, the question is not sent", async (t) => {
  const { endue, sent } = await setUp(t);
  const fail = () => assert.fail("The disk is full");
  for (const onSending of [fail, () => nextTask().then(fail)]) {
    for (const send of [endue.agents.ask, endue.agents.invoke]) {
      const error = await failure(send(question("never"), { onSending }));
      assert.match(error.message, /onSending failed: The disk is full/);
      assert.equal(error.outcomeUnknown, false);
    }
  }
  assert.deepEqual(sent, []);
});

test("a timeout leaves the outcome unknown only once the question has left", async (t) => {
  const { server, endue, sent } = await setUp(t, { requestsPerMinute: 3 });
  const timeOut = async (input, onSending) => {
    const { code, outcomeUnknown } = await failure(
      endue.agents.ask(question(input), { timeoutMs: 200, onSending }),
    );
    return [code, outcomeUnknown];
  };
  assert.deepEqual(await timeOut("still being stored", () => new Promise(() => {})), ["timeout", false]);
  await server.inject({ tool: "invoke_agent", delayMs: 2000 });
  assert.deepEqual(await timeOut("left", () => {}), ["timeout", true]);
  const [, isUnknown] = await timeOut("paced", () => sent.push("reported"));
  assert.deepEqual([isUnknown, sent], [false, ["left"]]);
});

test("it is called again before a repeat, and not for polls", async (t) => {
  const { server, endue, sent } = await setUp(t);
  await server.configure({ holdMs: 0, answerMs: 100 });
  await server.inject({ tool: "invoke_agent", status: 429, retryAfter: 0 });
  await endue.agents.ask(question("asked"), { onSending: () => sent.push("told") });
  assert.deepEqual(sent, ["told", "asked", "told", "asked"]);
  assert.ok((await server.requests()).some(({ tool }) => tool === "get_session"));
});
