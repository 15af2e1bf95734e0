// In <endue-chat>, a message runs once and its text is never lost, whatever happens to the tab or the network.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openChat, storageReaches } from "./chat-page.mjs";
import { until } from "./support.mjs";

const TURNS = "**/turns/*";
const CONVERSATION = "**/conversations/**";

/** Lets each question reach the gateway, and holds its reply until the returned function is called. */
async function holdReplies(page) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route(TURNS, async (route) => {
    if (route.request().method() !== "PUT") return route.fallback();
    const response = await route.fetch();
    await promise;
    await route.fulfill({ response });
  });
  return resolve;
}

/** Cuts the network just after a question has reached the gateway. */
const loseReplies = (page) =>
  page.route(CONVERSATION, async (route) => {
    if (route.request().method() === "PUT") await route.fetch();
    await route.abort();
  });

/** The turn ids that the context's pages send questions under. */
function recordIds(context) {
  const ids = new Set();
  context.on("request", (request) => request.method() === "PUT" && ids.add(request.url().split("/").pop()));
  return ids;
}

test("what is typed while a message is on its way is a new message, and they go in order", async (t) => {
  const { page, input, shows, questions, runs, inspect } = await openChat(t, { sandbox: { answerMs: 300 } });
  const release = await holdReplies(page);
  await input.focus();
  for (const text of ["First", "Second", "Third"]) await page.keyboard.type(`${text}\n`);
  await page.keyboard.type("Fou");
  assert.deepEqual([await questions(), await input.inputValue()], [["First", "Second", "Third"], "Fou"]);
  await inspect("sending");

  release();
  await shows("turn 3");
  assert.deepEqual([await runs(), await input.inputValue()], [["First", "Second", "Third"], "Fou"]);
});

test("the queue outlasts its tab, and two tabs add to it without overwriting each other", async (t) => {
  const first = await openChat(t, { agent: "careful", sandbox: { approvalMs: null } });
  await first.ask("One");
  await first.shows("Waiting for a person");
  const second = await first.newTab();
  await second.setAsleep(true);
  await first.ask("Two");
  await second.ask("Three");
  await first.shows("Three");
  await first.page.close();
  await second.page.close();

  await first.worker.sandbox.configure({ approvalMs: 0 });
  await first.worker.sandbox.approve();
  const third = await first.newTab();
  await third.shows("turn 3");
  assert.deepEqual(await first.runs(), ["One", "Two", "Three"]);
});

test("a lost reply is not called unsent, and typing afterwards does not run the question again", async (t) => {
  const { page, input, ask, shows, rows, runs, inspect } = await openChat(t);
  await loseReplies(page);
  await ask("Only once");
  await shows("cannot be reached");
  await inspect("unconfirmed");
  const whileCutOff = await rows();

  await page.unrouteAll();
  for (const key of ["Space", "Backspace", "Enter"]) await input.press(key);
  await shows("turn 1");
  await ask("Last");
  await shows("turn 2");
  assert.deepEqual(await runs(), ["Only once", "Last"]);
  assert.match(whileCutOff[0].outcome, /may have arrived/);
});

test("a refusal of a repeat does not make a question that ran look unsent", async (t) => {
  const { worker, page, ask, shows, rows, runs } = await openChat(t);
  const { promise: isRestarted, resolve } = Promise.withResolvers();
  // The first request arrives late: after the page has looked for it, and before the repeat.
  let late;
  await page.route(TURNS, async (route) => {
    const request = route.request();
    if (late) return isRestarted.then(() => route.continue());
    late = [request.url(), { method: "PUT", headers: await request.allHeaders(), body: request.postData() }];
    await route.abort();
  });
  await ask("Slow to arrive");
  await page.waitForRequest((request) => late && request.method() === "PUT");
  await fetch(...late);
  await until(async () => (await (await fetch(late[0], { headers: late[1].headers })).json()).done);
  await worker.restart({ GATEWAY_MAX_INPUT: 5 });
  resolve();

  await shows("turn 1");
  assert.doesNotMatch((await rows())[0].outcome, /Not sent/);
  assert.deepEqual(await runs(), ["Slow to arrive"]);
});

test("offline, a message is shown as not sent yet, and goes when the network is back", async (t) => {
  const { context, ask, shows, runs, inspect } = await openChat(t);
  await context.setOffline(true);
  await ask("From a tunnel");
  await shows("Not sent yet");
  await inspect("offline");
  await context.setOffline(false);
  await shows("turn 1");
  assert.deepEqual(await runs(), ["From a tunnel"]);
});

for (const [state, prepare] of Object.entries({
  awake: () => {},
  asleep: (tab) => tab.setAsleep(true),
})) {
  for (const keys of [["Enter"], ["Space", "Backspace", "Enter"]]) {
    test(`a draft sent from another tab is not sent again by ${keys.join(", ")} in a tab that was ${state}`, async (t) => {
      const first = await openChat(t);
      await first.input.fill("Typed once");
      await prepare(first);
      const second = await first.newTab();
      await second.holds("Typed once");
      await second.input.press("Enter");
      await second.shows("turn 1");
      // In a new conversation, the gateway would not know the id.
      await second.press("New chat");
      await storageReaches(second, first);

      for (const key of keys) await first.input.press(key);
      await first.page.reload();
      await first.input.press("Enter");
      await first.ask("Last");
      await until(async () => (await first.runs()).includes("Last"), 20);
      assert.deepEqual(await first.runs(), ["Typed once", "Last"]);
    });
  }
}

test("typing over a draft in a second tab leaves it in the first, and each tab reloads its own", async (t) => {
  const first = await openChat(t);
  await first.input.fill("Typed in the first");
  const second = await first.newTab();
  await second.holds("Typed in the first");
  await second.input.fill("Typed in the second");
  await storageReaches(second, first);
  await first.input.press("End");
  await first.input.press("!");
  for (const tab of [first, second]) await tab.page.reload();
  assert.equal(await first.input.inputValue(), "Typed in the first!");
  assert.equal(await second.input.inputValue(), "Typed in the second");
});

test("a question that Endue refused has a Retry, which keeps its id and shows in every tab", async (t) => {
  const first = await openChat(t);
  const ids = recordIds(first.context);
  await first.worker.sandbox.inject({ tool: "invoke_agent", status: 403 });
  await first.ask("Refused at first");
  await first.shows("Not sent");
  await first.ask("Taken");
  await first.shows("turn 1");
  const second = await first.newTab();
  await second.shows("Not sent");

  await first.button("Retry").dblclick();
  for (const tab of [first, second]) {
    await tab.shows("turn 2");
    assert.deepEqual(await tab.questions(), ["Taken", "Refused at first"]);
  }
  assert.deepEqual([await first.runs(), ids.size], [["Taken", "Refused at first"], 2]);
});

test("a message over a limit survives a reload and New chat, and its Retry keeps its id", async (t) => {
  const { worker, context, page, ask, shows, press, questions, runs, inspect } = await openChat(t, {
    settings: { GATEWAY_RUNS_PER_MINUTE: 1 },
  });
  const ids = recordIds(context);
  await ask("Allowed");
  await shows("turn 1");
  await ask("One too many");
  await shows("Not sent. That is a lot");
  await inspect("refused");
  await page.reload();
  await press("New chat");
  assert.deepEqual(await questions(), ["One too many"]);

  await worker.restart({ GATEWAY_RUNS_PER_MINUTE: 5 });
  await press("Retry");
  await shows("turn 1");
  assert.deepEqual([await runs(), ids.size], [["Allowed", "One too many"], 2]);
});

test("New chat keeps a question whose reply was lost, and shows its answer without running it again", async (t) => {
  const { page, ask, shows, press, questions, runs, inspect } = await openChat(t);
  await loseReplies(page);
  await ask("In doubt");
  await shows("cannot be reached");
  await press("New chat");
  await page.unrouteAll();
  await page.reload();
  await shows("turn 1");
  await shows("From an earlier chat");
  await inspect("earlier");
  await press("Remove");
  assert.deepEqual([await questions(), await runs()], [[], ["In doubt"]]);
});

test("a question whose answer is lost is kept by New chat, and runs again only when the visitor chooses", async (t) => {
  const first = await openChat(t);
  await first.worker.sandbox.inject({ tool: "invoke_agent", drop: true, afterRun: true });
  await first.ask("Lost");
  await first.shows("may have received this");
  await first.inspect("unknown");
  await first.press("New chat");
  await first.ask("Another");
  await first.shows("turn 1");
  assert.deepEqual(await first.runs(), ["Lost", "Another"]);

  const second = await first.newTab();
  await second.button("Ask again").waitFor();
  await second.setAsleep(true);
  await first.button("Ask again").dblclick();
  await first.shows("turn 2");
  await second.button("Ask again").dispatchEvent("click");
  await second.ask("Last");
  await first.shows("turn 3");
  assert.deepEqual(await first.runs(), ["Lost", "Another", "Lost", "Last"]);
});

test("a question left in doubt for days is not repeated by itself, since the gateway may have forgotten it", async (t) => {
  const { context, page, ask, shows, newTab, runs } = await openChat(t);
  await page.route(CONVERSATION, (route) => route.abort());
  await ask("Long ago");
  await shows("may have arrived");
  await page.close();

  await context.clock.setSystemTime(Date.now() + 3 * 86_400_000);
  const later = await newTab();
  await later.shows("no record of this message");
  await later.inspect("missing");
  await later.ask("Today");
  await later.shows("turn 1");
  assert.deepEqual([await runs(), await later.questions()], [["Today"], ["Long ago", "Today"]]);
  await later.press("Retry");
  await later.shows("turn 2");
});
