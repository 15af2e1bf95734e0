// What <endue-chat> has stored in visitors' browsers must stay readable. A new format gets a new fixture.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openChat, storageReaches } from "./chat-page.mjs";
import unconfirmed from "./fixtures/chat-storage-v1-unconfirmed.json" with { type: "json" };
import version2 from "./fixtures/chat-storage-v2.json" with { type: "json" };
import version1 from "./fixtures/storage-v1.json" with { type: "json" };
import { visitor } from "./visitor.mjs";

/** The script as version 1 served it. */
const OLD_SCRIPT = readFileSync(new URL("fixtures/chat-script-v1.txt", import.meta.url), "utf8");

/** Opens a chat whose browser holds `entriesAt(gateway)`, and whose gateway has answered `asked`. */
async function openStored(t, entriesAt, asked) {
  const chat = await openChat(t);
  const guest = visitor(chat.worker, { token: version1.chat.token });
  for (const [id, input] of Object.entries(asked)) {
    await guest.put(`chat/turns/${id}`, { input }, { origin: chat.site.url });
    await (
      await guest.send(`chat/turns/${id}`, {
        headers: { origin: chat.site.url, accept: "text/event-stream" },
      })
    ).text();
  }
  await chat.page.evaluate((entries) => {
    for (const [key, value] of entries) localStorage.setItem(key, JSON.stringify(value));
  }, entriesAt(chat.worker.url));
  await chat.page.reload();
  return chat;
}

const asVersion1 = (value) => (gateway) => [[`endue-chat/1 ${gateway} quick`, value]];

const stored = (tab, version) =>
  tab.page.evaluate(
    (prefix) => Object.fromEntries(Object.entries(localStorage).filter(([key]) => key.startsWith(prefix))),
    `endue-chat/${version} `,
  );

test("what version 1 stored opens, and its draft does not come back once it is sent", async (t) => {
  const { page, input, shows } = await openStored(t, asVersion1(version1.chat), { t0: "Asked long ago" });
  await shows("Asked long ago");
  assert.equal(await input.inputValue(), version1.chat.draft);
  await input.press("Enter");
  await shows("turn 2");
  await page.reload();
  await shows("turn 2");
  assert.equal(await input.inputValue(), "");
});

test("a draft that version 1 sent with no reply shows its answer, and does not run again", async (t) => {
  const asked = { t0: "Asked long ago", t1: unconfirmed.draft };
  const { input, ask, shows, runs } = await openStored(t, asVersion1(unconfirmed), asked);
  await shows("turn 2");
  assert.equal(await input.inputValue(), "");
  await ask("Last");
  await shows("turn 3");
  assert.deepEqual(await runs(), [...Object.values(asked), "Last"]);
});

test("a draft that version 1 sent in vain is kept, with a Retry under the same id", async (t) => {
  const { page, shows, press, questions } = await openStored(t, asVersion1(unconfirmed), {
    t0: "Asked long ago",
  });
  await shows("no record of this message");
  assert.deepEqual(await questions(), ["Asked long ago", unconfirmed.draft]);
  await Promise.all([page.waitForRequest(`**/turns/${unconfirmed.sentAs}`), press("Retry")]);
  await shows("turn 2");
});

test("a tab with the old script and one with the new leave each other's data alone", async (t) => {
  const chat = await openChat(t);
  await chat.page.close();
  const old = await chat.newTab((page) =>
    page.route("**/endue-chat.js", (route) =>
      route.fulfill({
        body: OLD_SCRIPT,
        contentType: "text/javascript",
        headers: { "access-control-allow-origin": "*" },
      }),
    ),
  );
  await old.input.fill("Typed in the old");
  const current = await chat.newTab();
  await current.holds("Typed in the old");
  await old.input.press("Enter");
  await old.shows("turn 1");
  await current.shows("turn 1");
  await current.holds("");

  const oldData = await stored(old, 1);
  await current.ask("Asked in the new");
  await current.shows("turn 2");
  await current.input.fill("Typed in the new");
  await storageReaches(current, old);
  assert.deepEqual(await stored(old, 1), oldData);

  await old.press("New chat");
  await old.input.fill("Typed in the old again");
  await storageReaches(old, current);
  await current.page.reload();
  await current.shows("turn 2");
  assert.equal(await current.input.inputValue(), "Typed in the new");
  assert.deepEqual(await chat.runs(), ["Typed in the old", "Asked in the new"]);
});

test("what version 2 stored opens", async (t) => {
  const entriesAt = (gateway) =>
    Object.entries(version2).map(([name, value]) => [`endue-chat/2 ${gateway}/quick ${name}`, value]);
  const { input, shows, questions, runs } = await openStored(t, entriesAt, { t0: "Asked long ago" });
  await shows("turn 2");
  await shows("Not sent. Please wait a minute.");
  assert.deepEqual(await questions(), [
    "From before New chat",
    "Asked long ago",
    "Turned away",
    "Still in the queue",
  ]);
  assert.equal(await input.inputValue(), "Half a thought 🌱");
  assert.deepEqual(await runs(), ["Asked long ago", "Still in the queue"]);
});

test("answered questions leave only the token in storage", async (t) => {
  const chat = await openChat(t);
  await chat.ask("One");
  await chat.ask("Two");
  await chat.shows("turn 2");
  assert.deepEqual(Object.keys(await stored(chat, 2)), [`endue-chat/2 ${chat.worker.url}/quick token`]);
});

test("two elements for one agent on a page share the conversation", async (t) => {
  const { page, runs } = await openChat(t);
  await page.locator("endue-chat").evaluate((chat) => chat.after(chat.cloneNode()));
  const [first, second] = await page.locator("endue-chat").all();
  await first.getByRole("textbox").pressSequentially("Hello\n");
  await second.getByText("turn 1").waitFor();
  await second.getByRole("textbox").press("x");
  await page.reload();
  await page.getByText("turn 1").waitFor();
  assert.deepEqual(await runs(), ["Hello"]);
});
