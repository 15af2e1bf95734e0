// What <endue-chat> tells a visitor while Endue is down, slow to show a run, or has forgotten a session.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listen } from "../../js/cli/listen.ts";
import { openChat } from "./chat-page.mjs";
import { until } from "./support.mjs";

/** Opens a chat whose Endue answers 503 while `isDown`, and 504 to questions while it `holdsQuestions`. */
async function openWithOutages(t, options) {
  const endue = { isDown: false, holdsQuestions: false };
  const listener = await listen(0, async (request) => {
    if (endue.isDown) return new Response("Down", { status: 503 });
    const body = await request.text();
    const deliver = () =>
      chat.worker.sandbox(request.url, { method: "POST", headers: request.headers, body });
    if (!endue.holdsQuestions || !body.includes("invoke_agent")) return deliver();
    endue.deliverQuestion = deliver;
    return new Response("Timed out", { status: 504 });
  });
  t.after(() => listener.close());
  const settings = { ENDUE_URL: `http://127.0.0.1:${listener.port}/mcp` };
  const chat = await openChat(t, { ...options, settings });
  await chat.worker.advance("DESK", "desk", 0);
  /** Hurries the Worker's clock until the page shows `text`. */
  const showsInTime = (text) =>
    until(
      async () => (await chat.worker.advance("DESK", "desk", 5_000)) && chat.page.getByText(text).count(),
    );
  return { ...chat, endue, showsInTime };
}

test("in an outage a message is held, then given back, and Retry sends it once Endue is up", async (t) => {
  const { endue, ask, shows, showsInTime, press, inspect, runs } = await openWithOutages(t);
  endue.isDown = true;
  await ask("Held");
  await shows("This message is waiting, and will go by itself");
  await inspect("held");
  await showsInTime("Not sent. The assistant could not be reached.");
  await inspect("given-back");

  endue.isDown = false;
  await press("Retry");
  await showsInTime("turn 1");
  assert.deepEqual(await runs(), ["Held"]);
});

test("an outage during a run is told, and the answer comes after it", async (t) => {
  const { worker, endue, ask, shows, showsInTime, inspect } = await openWithOutages(t, {
    agent: "careful",
    sandbox: { approvalMs: null },
  });
  await ask("Ship it");
  await shows("Waiting for a person");
  endue.isDown = true;
  await showsInTime("cannot be reached now");
  await inspect("interrupted");
  await worker.sandbox.approve();
  endue.isDown = false;
  await showsInTime("Approved and done");
});

test("an answer that turns up after its turn was given up as unknown is shown, with nothing sent again", async (t) => {
  const { endue, context, ask, shows, showsInTime, button, runs } = await openWithOutages(t);
  await ask("One");
  await shows("turn 1");
  const sent = [];
  context.on("request", (request) => request.method() === "PUT" && sent.push(request.postDataJSON().input));
  endue.holdsQuestions = true;
  await ask("Late");
  await showsInTime("may have received this");

  await endue.deliverQuestion();
  await showsInTime("turn 2");
  assert.deepEqual([await runs(), sent, await button("Ask again").count()], [["One", "Late"], ["Late"], 0]);
});

test("an answer that could belong to either of two lost messages says so", async (t) => {
  const { worker, ask, shows, showsInTime, rows } = await openWithOutages(t);
  await ask("One");
  await shows("turn 1");
  await worker.sandbox.inject({ tool: "invoke_agent", status: 504 });
  await ask("Two");
  await showsInTime("may have received this");
  await worker.sandbox.inject({ tool: "invoke_agent", status: 504, afterRun: true });
  await ask("Three");
  await showsInTime("turn 2");
  assert.deepEqual(
    (await rows()).map(({ outcome }) => outcome.includes("could also be a late answer")),
    [false, false, true],
  );
});

test("an answer given without the earlier messages says so", async (t) => {
  const { worker, ask, shows, rows, inspect } = await openChat(t);
  const result = { session_id: "ses_forgotten", status: "completed", output_text: "Hello" };
  await worker.sandbox.inject({ tool: "invoke_agent", result });
  for (const text of ["One", "Two"]) await ask(text);
  await shows("turn 1");
  await inspect("new-session");
  await ask("Three");
  await shows("turn 2");
  assert.deepEqual(
    (await rows()).map(({ outcome }) => outcome.includes("does not remember")),
    [false, true, false],
  );
});
