import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  callsOf,
  eventually,
  field,
  follow,
  inspect,
  link,
  openSandbox,
  see,
  send,
} from "../support/browser.mjs";

const ROOM = "#/spaces/spc_launch/room_general";

test("an invitation is accepted, and its space opens", async (t) => {
  const { page } = await openSandbox(t, { at: "#/spaces" });
  await button(page, "Accept").waitFor();
  await inspect(page, "spaces");
  await button(page, "Accept").click();
  await eventually(() => page.locator("a.card").count(), 2);
  await page.locator("a.card", { hasText: /garden/i }).click();
  await see(page, "People");
  await inspect(page, "space");
  await page.locator(".list a").first().click();
  await field(page, "Message").waitFor();
});

test("a room completes @handles, shows the agents' answer, and has threads", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { replyMs: 0 }, at: ROOM });
  await field(page, "Message").pressSequentially("안녕 @");
  const handle = (await page.locator(".suggestions button").nth(1).innerText()).match(/@\S+/)[0];
  await page.keyboard.press("ArrowDown");
  await inspect(page, "room");
  await page.keyboard.press("Enter");
  await page.keyboard.type("any news?");
  await page.keyboard.press("Enter");
  await see(page.locator(".message"), `안녕 ${handle} any news?`);
  assert.equal(await field(page, "Message").inputValue(), "");

  await page.getByRole("link", { name: "Open thread" }).last().click();
  await link(page, "Back to the room").waitFor();
  await send(page, "In the thread");
  await see(page.locator(".message"), "In the thread");
  assert.ok((await callsOf(sandbox, "post_to_room")).at(-1).thread_id);
  await inspect(page, "thread");
});

test("work is started and followed to its end, through a reload", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { workMs: 600_000 }, at: ROOM });
  await button(page, "Start work").click();
  await field(page, "Title").fill("Draft the checklist");
  await field(page, "Instructions").fill("One page, by team.");
  await inspect(page, "start-work");
  await button(page, "Start").click();
  await see(page, "This page follows the work");
  await page.reload();
  await sandbox.advance(600_000);
  await see(page, /^Done$/);
  await inspect(page, "work");
  assert.equal((await callsOf(sandbox, "start_work")).length, 1);

  await link(page, "Space").click();
  await follow(page, "Draft the checklist");
  await see(page, /^Done$/);
});

test("the inbox's unread marks survive a reload, and no item repeats", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/spaces/inbox" });
  const marks = async () => [await page.locator(".list li").count(), await field(page, "Unread").count()];
  await eventually(marks, [2, 2]);
  await inspect(page, "inbox");
  await button(page, "Mark all as read").click();
  await eventually(marks, [2, 0]);

  await sandbox.mention("A new question");
  await page.reload();
  await eventually(marks, [3, 1]);
  await follow(page, "A new question");
  await see(page.locator(".message"), "A new question");
  await page.goBack();
  await page.reload();
  await eventually(marks, [3, 0]);
});

test("Live agents are browsed, and a conversation keeps its context", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/live" });
  await eventually(() => page.locator(".card").count(), 20);
  await inspect(page, "live");
  await button(page, "Next").click();
  await follow(page, "Trip Planner");
  await send(page, "Three days in Busan");
  await button(page, "Copy answer").waitFor();
  await page.reload();
  await send(page, "And by train?");
  await button(page, "Copy answer").nth(1).waitFor();
  const [first, second] = await callsOf(sandbox, "call_live_agent");
  assert.equal(first.context_id, undefined);
  assert.ok(second.context_id);
  await inspect(page, "live-conversation");
});
