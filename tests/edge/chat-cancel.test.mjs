// In <endue-chat>, a message can be taken back until it leaves, and is then called "not sent" only if that is so.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openChat, storageReaches } from "./chat-page.mjs";
import { until } from "./support.mjs";

const TURNS = "**/turns/*";
const CONVERSATION = "**/conversations/**";
const CANCELLED = "Not sent. You cancelled";

const openCarefulChat = (t) => openChat(t, { agent: "careful", sandbox: { approvalMs: null } });

async function queueBehindApproval(tab) {
  await tab.ask("Ship it");
  await tab.shows("Waiting for a person");
  await tab.ask("Oops wrong");
  await tab.button("Cancel").waitFor();
}

async function approveAll({ worker }) {
  await worker.sandbox.configure({ approvalMs: 0 });
  await worker.sandbox.approve();
}

/** From now on the tab keeps its own copy of localStorage, as each tab does for a moment after a write. */
const isolateStorage = ({ page }) =>
  page.evaluate(() => {
    globalThis.isAsleep = true;
    const copy = Object.assign(
      Object.create({
        getItem: (key) => copy[key] ?? null,
        setItem: (key, text) => (copy[key] = text),
        removeItem: (key) => delete copy[key],
      }),
      localStorage,
    );
    Object.defineProperty(globalThis, "localStorage", { value: copy });
  });

const block = (names) => (page) =>
  page.addInitScript((names) => {
    for (const name of names) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new DOMException("Blocked", "SecurityError");
        },
      });
    }
  }, names);

test("a queued message is cancelled after New chat, keeps its text, and never runs", async (t) => {
  const chat = await openCarefulChat(t);
  await queueBehindApproval(chat);
  await chat.press("New chat");
  await chat.inspect("queued");
  await chat.button("Cancel").dblclick();
  await chat.shows(CANCELLED);
  await chat.inspect("cancelled");

  await approveAll(chat);
  await chat.page.reload();
  await chat.shows("turn 1");
  await chat.press("Edit");
  await chat.holds("Oops wrong");
  await chat.ask("Last");
  await until(async () => (await chat.runs()).includes("Last"), 20);
  assert.deepEqual(await chat.runs(), ["Ship it", "Last"]);
});

test("a cancelled message can be retried, cancelled again, and then sent once", async (t) => {
  const chat = await openCarefulChat(t);
  await queueBehindApproval(chat);
  for (const name of ["Cancel", "Retry", "Cancel", "Retry"]) await chat.press(name);
  await approveAll(chat);
  await chat.shows("turn 2");
  assert.deepEqual(await chat.runs(), ["Ship it", "Oops wrong"]);
});

test("a message that is cancelled offline stays behind when the network is back", async (t) => {
  const { context, ask, press, shows, runs } = await openChat(t);
  await context.setOffline(true);
  await ask("From a tunnel");
  await press("Cancel");
  await shows(CANCELLED);
  await context.setOffline(false);
  await ask("Last");
  await shows("turn 1");
  assert.deepEqual(await runs(), ["Last"]);
});

test("a tab that has not yet seen the cancellation does not send the message", async (t) => {
  const first = await openCarefulChat(t);
  await queueBehindApproval(first);
  const second = await first.newTab();
  await second.shows("Waiting for a person");
  await isolateStorage(second);
  await first.press("Cancel");
  await first.shows(CANCELLED);

  await approveAll(first);
  await second.ask("Last");
  await until(async () => (await first.runs()).includes("Last"), 20);
  assert.deepEqual(await first.runs(), ["Ship it", "Last"]);
  await second.shows(CANCELLED);
});

for (const [state, prepare] of Object.entries({
  "has not yet seen the other's writes": isolateStorage,
  "was asleep": (tab) => tab.setAsleep(true),
})) {
  test(`Cancel does not say "not sent" of what another tab has sent, in a tab that ${state}`, async (t) => {
    const first = await openCarefulChat(t);
    await queueBehindApproval(first);
    // This tab never hears that the first question has ended.
    const second = await first.newTab((page) => page.route(TURNS, () => {}));
    await second.shows("Waiting for a person");
    await storageReaches(first, second);
    await prepare(second);
    await approveAll(first);
    await first.shows("turn 2");

    await second.press("Cancel");
    await second.shows(/could not be cancelled|Not sent/);
    assert.doesNotMatch(JSON.stringify(await second.rows()), /Not sent/);
  });
}

/** Opens a tab three days after a message whose delivery was never confirmed. */
async function openWithForgottenMessage(t) {
  const first = await openCarefulChat(t);
  await first.page.route(CONVERSATION, (route) => route.abort());
  await first.ask("Long ago");
  await first.shows("may have arrived");
  assert.equal(await first.button("Cancel").count(), 0);
  await first.page.close();

  await first.context.clock.setSystemTime(Date.now() + 3 * 86_400_000);
  const later = await first.newTab();
  await later.shows("no record of this message");
  return { context: first.context, later };
}

test("a message that may have left has no Cancel, even when a Retry has queued it again", async (t) => {
  const { later } = await openWithForgottenMessage(t);
  await later.ask("Ship it");
  await later.shows("Waiting for a person");
  await later.press("Retry");
  await later.shows("Waiting for the answer above");
  assert.equal(await later.button("Cancel").count(), 0);
});

test("offline, the Retry of a message that may have left is not called unsent", async (t) => {
  const { context, later } = await openWithForgottenMessage(t);
  await context.setOffline(true);
  await later.press("Retry");
  await later.shows("will be sent again when the connection is back");
});

test("with all storage blocked, no other tab has the message, so it can be cancelled", async (t) => {
  const chat = await openCarefulChat(t);
  const tab = await chat.newTab(block(["localStorage", "indexedDB"]));
  await queueBehindApproval(tab);
  await tab.press("Cancel");
  await tab.shows(CANCELLED);
  await approveAll(chat);
  await tab.ask("Last");
  await tab.shows("turn 2");
  assert.deepEqual(await chat.runs(), ["Ship it", "Last"]);
});

test("without IndexedDB, messages still go, and Cancel says that it failed", async (t) => {
  const chat = await openCarefulChat(t);
  await chat.page.close();
  const tab = await chat.newTab(block(["indexedDB"]));
  await queueBehindApproval(tab);
  await tab.press("Cancel");
  await tab.shows("could not be cancelled");
  await approveAll(chat);
  await tab.shows("turn 2");
});
