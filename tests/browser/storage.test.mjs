import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  button,
  callsOf,
  downloaded,
  eventually,
  field,
  follow,
  link,
  openApp,
  openSandbox,
  see,
  send,
} from "../support/browser.mjs";
import { addConnection, greet, startGreeter, tab } from "./console-steps.mjs";

const fixture = (name) => JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, import.meta.url), "utf8"));
const CONVERSATION = "#/agents/ag_01K5ANDB0X0000000000000001/c1";

/** Fills the profile's storage before the app first runs. */
const seeded = (stored) => async (context, server) => {
  const page = await context.newPage();
  await page.goto(new URL("/config.json", server.url).href);
  await page.evaluate(async ({ database, localStorage: texts }) => {
    Object.assign(localStorage, texts);
    const request = indexedDB.open("endue-client", database.version);
    request.addEventListener("upgradeneeded", () => {
      const store = request.result.createObjectStore("records");
      for (const [key, value] of Object.entries(database.records)) store.put(JSON.stringify(value), key);
    });
    await new Promise((resolve) => request.addEventListener("success", resolve));
  }, stored);
  await page.close();
};

const storedKeys = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("endue-client"));
    return done(database.transaction("records").objectStore("records").getAllKeys());
  });

async function converse(page) {
  await follow(page, "Concierge");
  await send(page, "Still working?");
  await button(page, "Copy answer").waitFor();
}

test("data stored in format 1 opens, and exports in format 1", async (t) => {
  const { page, sandbox } = await openApp(t, { prepare: seeded(fixture("storage-1")), at: CONVERSATION });
  await see(page, "An old answer.");
  await page.getByText("Details", { exact: true }).click();
  await see(page, "The connection dropped.");
  assert.equal(await field(page, "Message").inputValue(), "An old draft");
  await button(page, "Export").click();
  const { text } = await downloaded(page, () => button(page, "JSON").click());
  assert.deepEqual(JSON.parse(text), fixture("export-1"));

  await link(page, "Spaces").click();
  await follow(page, "Inbox");
  await see(page, "An old mention");
  await eventually(async () => (await callsOf(sandbox, "list_inbox"))[0]?.since, "2026-01-01T00:00:00Z");

  const visit = (address) => page.goto(new URL(address, page.url()).href);
  await visit("#/spaces/spc_launch");
  await see(page, "Stored work");
  await visit("#/console/0001/history");
  await button(page, "Replay").click();
  await see(page, "1 row");
  await see(page, "Company: org_harbor");

  await link(page, "Connections").click();
  await button(page, "Switch to it").click();
  await link(page, "Identity").click();
  await eventually(() => field(page, "Name").inputValue(), "Stored card");
  await button(page, "Test sign-in").click();
  await see(page, "Endue accepted");
});

test("a run and a post that format 1 left unfinished are taken up", async (t) => {
  const stored = fixture("storage-1");
  const { records } = stored.database;
  records["conversation/sandbox/c1"].open_turn = "t2";
  records["turn/sandbox/c1/t2"].state = "running";
  for (const kind of ["draft", "attempt"]) {
    const text = kind === "draft" ? "An old post" : "old-key An old post";
    stored.localStorage[`endue-client/1/${kind}/sandbox/spaces/spc_launch/room_general/`] = text;
  }
  async function prepare(context, server) {
    await seeded(stored)(context, server);
    await server.sandbox.inject({
      tool: "get_session",
      result: { status: "completed", output_text: "Found" },
    });
  }
  const { page, sandbox } = await openApp(t, { prepare, at: CONVERSATION });
  await see(page.locator(".prose").nth(1), "Found");
  assert.deepEqual(await callsOf(sandbox, "get_session"), [{ session_id: "ses_1" }]);

  await page.goto(new URL("#/spaces/spc_launch/room_general", page.url()).href);
  await button(page, "Retry").click();
  await see(page.locator(".message"), "An old post");
  assert.equal(await field(page, "Message").inputValue(), "");
  assert.equal((await callsOf(sandbox, "post_to_room"))[0].client_message_id, "old-key");
});

test("data stored in format 2 opens", async (t) => {
  const { page, sandbox } = await openApp(t, { prepare: seeded(fixture("storage-2")), at: CONVERSATION });
  for (const text of ["An old answer.", "cannot tell whether", "Not sent. You are offline."])
    await see(page, text);
  await page.getByText("It had waited in the queue for too long.").nth(1).waitFor();
  assert.deepEqual(await page.locator(".question").allInnerTexts(), [
    "첫 질문",
    "Lost",
    "Offline",
    "Queued",
    "Handed over",
  ]);
  assert.equal(await field(page, "Message").inputValue(), "A draft");
  assert.deepEqual(await sandbox.runs(), []);
});

test("traffic exports in format 1", async (t) => {
  const { page } = await openSandbox(t);
  const { url } = await startGreeter(t);
  await addConnection(page, {
    Name: "Greeter",
    Address: url,
    revision: "2025-06-18",
    Headers: "X-Team: northside",
  });
  await greet(page);
  await tab(page, "Traffic");
  await field(page, "Filter traffic").fill("tools/call");
  const { text } = await downloaded(page, () => button(page, "Export").click());
  const varying = ["at", "elapsedMs", "exchange", "id", "progressToken"];
  const steady = (key, value) => (varying.includes(key) && Number.isFinite(value) ? 0 : value);
  const exported = JSON.parse(text.replaceAll(url, "https://mcp.example/mcp"), steady);
  assert.deepEqual(exported, fixture("traffic-1"));
});

test("a database from a newer version is left untouched, and the app says so", async (t) => {
  const newer = { database: { version: 3, records: { future: "kept" } }, localStorage: {} };
  const { page } = await openSandbox(t, { prepare: seeded(newer) });
  await see(page, "A newer version of this app");
  await converse(page);
  assert.deepEqual(await storedKeys(page), ["future"]);
});

test("a damaged record is reported and kept, and the others open", async (t) => {
  const stored = fixture("storage-1");
  stored.database.records["turn/sandbox/c1/t0"] = { question: 7 };
  const { page } = await openApp(t, { prepare: seeded(stored), at: CONVERSATION });
  await see(page, "A stored record is damaged");
  await see(page, "An old answer.");
  assert.ok((await storedKeys(page)).includes("turn/sandbox/c1/t0"));
});

test("with storage turned off, the app says so and works for as long as the tab lives", async (t) => {
  const prepare = (context) =>
    context.addInitScript(() => {
      for (const name of ["indexedDB", "localStorage", "sessionStorage"]) {
        Object.defineProperty(window, name, {
          get() {
            throw new DOMException("Access is denied.", "SecurityError");
          },
        });
      }
    });
  const { page } = await openSandbox(t, { prepare });
  await see(page, "storage cannot be used");
  await converse(page);
});

test("with a full quota, the answer is shown and can still be exported", async (t) => {
  const prepare = async (context, server) => {
    const devtools = await context.newCDPSession(await context.newPage());
    await devtools.send("Storage.overrideQuotaForOrigin", {
      origin: new URL(server.url).origin,
      quotaSize: 1,
    });
  };
  const { page } = await openSandbox(t, { prepare });
  await converse(page);
  await see(page, "storage is full");
  await button(page, "Export").click();
  assert.match((await downloaded(page, () => button(page, "Markdown").click())).text, /Still working\?/);
});

test("storage that fills up as a message leaves does not go on saying that it was never sent", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await converse(page);
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    let isFull = false;
    IDBObjectStore.prototype.put = function (text, key) {
      isFull ||= text.includes('"sending"');
      if (isFull) throw new DOMException("Full", "QuotaExceededError");
      return put.call(this, text, key);
    };
  });
  await send(page, "Paid for");
  await see(page.locator(".prose"), "Paid for");
  await see(page, "storage is full");

  await page.reload();
  await see(page, "Still working?");
  await page.locator(".busy").first().waitFor({ state: "detached" });
  assert.equal(await page.getByText("Not sent").count(), 0);
  assert.equal(await field(page, "Message").inputValue(), "");
  assert.equal((await sandbox.runs()).length, 2);
});

test("a conversation of 2,000 messages is shown a page at a time", async (t) => {
  const stored = fixture("storage-1");
  const { records } = stored.database;
  for (let number = 1000; number < 2000; number++) {
    records[`turn/sandbox/c1/u${number}`] = {
      ...records["turn/sandbox/c1/t1"],
      question: `Number ${number}`,
    };
  }
  const { page } = await openApp(t, { prepare: seeded(stored), at: CONVERSATION });
  const ends = async () => {
    const questions = await page.locator(".question").allInnerTexts();
    return [questions[0], questions.at(-1)];
  };
  await eventually(ends, ["Number 1980", "Number 1999"]);
  await button(page, "Earlier messages").click();
  await eventually(ends, ["Number 1960", "Number 1979"]);
  await button(page, "Later messages").click();
  await eventually(ends, ["Number 1980", "Number 1999"]);
});

test("a tab that is killed as it sends loses neither its text nor its history, and runs nothing twice", async (t) => {
  const { page: first, newTab, sandbox } = await openSandbox(t);
  await converse(first);
  const address = first.url();
  await first.close();

  // Each round stops the page at a later one of the writes that a turn makes.
  for (let write = 1; write <= 5; write++) {
    const [page, text] = [await newTab(address), `Cut at write ${write}`];
    await field(page, "Message").fill(text);
    await eventually(() => button(page, "Send").isEnabled(), true);
    await page.evaluate((left) => {
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...record) {
        const request = put.apply(this, record);
        // A dialog blocks the page, with this transaction still open.
        if (--left === 0) alert("stopped");
        return request;
      };
    }, write);
    const stopped = page.waitForEvent("dialog");
    await page.evaluate(() => void setTimeout(() => document.querySelector(".composer").requestSubmit()));
    await stopped;
    await page.close();

    const next = await newTab(address);
    await see(next, "Still working?");
    await next.locator(".busy").first().waitFor({ state: "detached" });
    const kept = async () => [
      ...(await next.locator(".question").allInnerTexts()),
      await field(next, "Message").inputValue(),
    ];
    await eventually(async () => (await kept()).includes(text), true);
    assert.ok((await sandbox.runs()).filter((run) => run.input === text).length <= 1);
    await next.close();
  }
});
