// One rule for every box that sends: the text leaves at once, what follows is a new message, and a failure keeps it.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answers,
  ask,
  button,
  callsOf,
  eventually,
  field,
  inputsOfRuns,
  inspect,
  link,
  openSandbox,
  see,
  send,
} from "../support/browser.mjs";

const ROOM = "#/spaces/spc_launch/room_general";
const POST = "#/sites/launch-notes/welcome";
const CONCIERGE = "#/agents/ag_01K5ANDB0X0000000000000001";
const pending = (page) => page.locator(".pending");
const textsOf = async (sandbox, tool) =>
  (await callsOf(sandbox, tool)).map((call) => call.text ?? call.input);

for (const [box, at, tool, arrived] of [
  ["a room", ROOM, "post_to_room", ".message"],
  ["a conversation", CONCIERGE, "invoke_agent", ".prose"],
]) {
  test(`in ${box}, what is typed during a slow reply is a message of its own`, async (t) => {
    const { page, sandbox } = await openSandbox(t, { at });
    await sandbox.inject({ tool, delayMs: 700, times: 2 });
    await field(page, "Message").click();
    await page.keyboard.type("First\nSecond\n");
    assert.equal(await field(page, "Message").inputValue(), "");
    await see(page.locator(arrived), "Second");
    assert.deepEqual(await textsOf(sandbox, tool), ["First", "Second"]);
  });

  test(`in ${box}, a draft that two tabs hold is sent once`, async (t) => {
    const { page, newTab, sandbox } = await openSandbox(t, { at });
    await field(page, "Message").fill("Shared draft");
    const other = await newTab(at);
    await eventually(() => field(other, "Message").inputValue(), "Shared draft");
    await Promise.all([page, other].map((tab) => field(tab, "Message").press("Enter")));
    await send(other, "Next");
    await see(other.locator(arrived), "Next");
    assert.deepEqual(await textsOf(sandbox, tool), ["Shared draft", "Next"]);
  });
}

test("a post on its way is not in the box after a visit to a thread", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { replyMs: 0 }, at: ROOM });
  await send(page, "Opens a thread");
  await page.getByRole("link", { name: "Open thread" }).last().waitFor();
  await sandbox.inject({ tool: "post_to_room", delayMs: 3_000 });
  await send(page, "Slow post");
  await see(pending(page), "Slow post");
  await page.getByRole("link", { name: "Open thread" }).last().click();
  await link(page, "Back to the room").click();
  assert.equal(await field(page, "Message").inputValue(), "");
});

test("a post that failed keeps its text through a reload, and Retry reuses its key", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: ROOM });
  await sandbox.inject({ tool: "post_to_room", status: 400, afterRun: true });
  await send(page, "Exactly once");
  await see(pending(page), "Not sent");
  await page.reload();
  await see(pending(page), "Exactly once");
  await inspect(page, "post-not-sent");
  await button(page, "Retry").click();
  await pending(page).waitFor({ state: "detached" });
  const [first, second] = await callsOf(sandbox, "post_to_room");
  assert.ok(first.client_message_id);
  assert.equal(second.client_message_id, first.client_message_id);
});

test("work that failed keeps its text, and Retry reuses its key", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: ROOM });
  await sandbox.inject({ tool: "start_work", status: 500, afterRun: true });
  await button(page, "Start work").click();
  await field(page, "Title").fill("Checklist");
  await field(page, "Instructions").fill("One page.");
  await button(page, "Start").click();
  await see(pending(page), "may have started");
  await see(pending(page), "One page.");
  await button(page, "Retry").click();
  await see(page, "All that Endue reports");
  const keys = (await callsOf(sandbox, "start_work")).map((call) => call.client_request_id);
  assert.deepEqual(keys, [keys[0], keys[0]]);
});

test("what is typed while a comment is being posted is kept, with the caret in it", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: POST });
  await sandbox.inject({ tool: "comment_on_site_post", delayMs: 700 });
  await field(page, "Your comment").fill("First");
  await button(page, "Post comment").dblclick();
  await field(page, "Your comment").pressSequentially("Second");
  await see(page.locator(".message"), "First");
  await page.keyboard.type(" thought");
  assert.equal(await field(page, "Your comment").inputValue(), "Second thought");
  assert.deepEqual(await textsOf(sandbox, "comment_on_site_post"), ["First"]);
});

test("a comment's reply survives a reload", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: POST });
  await sandbox.inject({ tool: "comment_on_site_post", delayMs: 2_000 });
  await field(page, "Your comment").fill("Only once");
  await button(page, "Post comment").click();
  await eventually(() => textsOf(sandbox, "comment_on_site_post"), ["Only once"]);
  await page.reload();
  await see(page.locator(".message"), "Only once");
  await pending(page).waitFor({ state: "detached" });
  assert.equal(await field(page, "Your comment").inputValue(), "");
  assert.deepEqual(await textsOf(sandbox, "comment_on_site_post"), ["Only once"]);
});

test("a lost reply on the second page of comments stays in sight, and is posted again only knowingly", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/sites" });
  const comments = Array.from({ length: 40 }, (_, number) => ({
    comment_id: `scmt_${number}`,
    text: `Number ${number}`,
  }));
  await sandbox.inject({
    tool: "read_site_post",
    result: { post: { title: "Long", body: "Text" }, comments },
    times: 9,
  });
  await sandbox.inject({ tool: "comment_on_site_post", drop: true, times: 2 });
  await page.goto(new URL(POST, page.url()).href);
  await button(page, "Next").click();
  await button(page, "Reply").last().click();
  await field(page, "Your reply").fill("On page two");
  await button(page, "Post reply").click();
  await see(pending(page), "It may have been posted");
  await page.reload();
  await see(pending(page), "On page two");
  await inspect(page, "comment-in-doubt");
  assert.equal((await callsOf(sandbox, "comment_on_site_post")).length, 1);

  await button(page, "Post it again anyway").click();
  await button(page.getByRole("dialog"), "Send again").click();
  await eventually(
    async () => (await callsOf(sandbox, "comment_on_site_post")).map((call) => call.reply_to),
    ["scmt_39", "scmt_39"],
  );
  await button(page, "Discard").first().click();
  await eventually(() => pending(page).count(), 1);
});

test("a queued message can be taken back", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { approvalMs: null } });
  await ask(page, "Release Manager", "Ship it");
  await see(page, "Waiting for approval");
  await send(page, "Regretted");
  await inspect(page, "queued");
  await button(page, "Cancel").click();
  await see(page, "Not sent");
  await send(page, "Wanted");
  await sandbox.approve();
  await answers(page).waitFor();
  await eventually(() => inputsOfRuns(sandbox), ["Ship it", "Wanted"]);
});

test("a double click acts on one message, and the keyboard returns to the box", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: ROOM });
  await sandbox.inject({ tool: "post_to_room", status: 403, times: 3 });
  for (const text of ["One", "Two", "Three"]) await send(page, text);
  await eventually(() => button(page, "Discard").count(), 3);
  const { x, y } = await button(page, "Discard").first().boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await eventually(() => pending(page).count(), 2);
  await button(page, "Discard").first().dispatchEvent("click", { detail: 2 });

  await button(page, "Retry").last().press("Enter");
  await see(page.locator(".message"), "Three");
  await eventually(() => pending(page).locator(".typed").first().innerText(), "Two");
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Message");
});
