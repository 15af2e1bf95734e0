// A paid run happens once and its answer arrives, whatever becomes of the page or the network.
import assert from "node:assert/strict";
import { test } from "node:test";
import { serveLocally } from "../../dist/local-server.js";
import {
  answers,
  ask,
  button,
  callsOf,
  eventually,
  field,
  follow,
  inputsOfRuns,
  inspect,
  link,
  openSandbox,
  see,
  send,
} from "../support/browser.mjs";

const HOUR = 3_600_000;
const questions = (page) => page.locator(".question").allInnerTexts();
const turn = (page, text) =>
  page.locator(".turn").filter({ has: page.locator(".question", { hasText: text }) });

async function afterFirstAnswer(t, options) {
  const app = await openSandbox(t, options);
  await ask(app.page, "Concierge", "First");
  await answers(app.page).waitFor();
  return app;
}

const INTERRUPTIONS = {
  "a reload": async ({ page }) => (await page.reload()) && page,
  "a closed tab": async ({ page, newTab }) => page.close().then(() => newTab(page.url())),
  "a lost network": async ({ page, context }) => {
    await context.setOffline(true);
    await page.evaluate(() => window.stop());
    await see(page, "Looking for the reply");
    await context.setOffline(false);
    return page;
  },
};

for (const [interruption, interrupt] of Object.entries(INTERRUPTIONS)) {
  test(`the first reply of a session survives ${interruption}`, async (t) => {
    const app = await openSandbox(t, { sandbox: { slowMs: 3_000 } });
    await ask(app.page, "Research Analyst", "Slow start");
    await eventually(() => inputsOfRuns(app.sandbox), ["Slow start"]);
    await see((await interrupt(app)).locator(".prose"), "Slow start");
    assert.deepEqual(await inputsOfRuns(app.sandbox), ["Slow start"]);
  });
}

test("a Live agent's reply survives a reload", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { answerMs: 2_000 }, at: "#/live/trip-planner" });
  await send(page, "Busan");
  await eventually(async () => (await callsOf(sandbox, "call_live_agent")).length, 1);
  await page.reload();
  await see(page.locator(".prose"), "Busan");
  assert.equal((await callsOf(sandbox, "call_live_agent")).length, 1);
});

test("a follow-up's lost answer is found by itself, before the next message can replace it", async (t) => {
  const { page, sandbox } = await afterFirstAnswer(t);
  await sandbox.inject({ tool: "invoke_agent", drop: true, afterRun: true });
  await send(page, "Second");
  await send(page, "Third");
  for (const text of ["Second", "Third"]) await see(turn(page, text).locator(".prose"), text);
  assert.deepEqual(await inputsOfRuns(sandbox), ["First", "Second", "Third"]);
});

test("the same answer twice cannot be told apart, and the turn can be checked after a later refusal", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  const result = { session_id: "ses_1", status: "completed", output_text: "Done." };
  await sandbox.inject({ tool: "invoke_agent", result });
  await ask(page, "Concierge", "First");
  await answers(page).waitFor();
  await sandbox.inject({ tool: "invoke_agent", drop: true });
  await sandbox.inject({ tool: "invoke_agent", status: 409 });
  await page.route("**/relay", async (route) => {
    if (route.request().postData()?.includes("get_session"))
      await sandbox.inject({ tool: "get_session", result });
    await route.continue();
  });
  await send(page, "Second");
  await send(page, "Third");
  await see(turn(page, "Second"), "cannot tell");
  await see(turn(page, "Third"), "Not sent");
  assert.equal(await answers(page).count(), 1);

  await inspect(page, "unknown-outcome");
  const check = button(turn(page, "Second"), "Check for the answer");
  await check.click();
  await see(page, "Checked just now");
  result.output_text = "Late.";
  await check.click();
  await see(turn(page, "Second"), "Late.");
});

test("a turn in doubt does not hide the answer to the one that is sent again after it", async (t) => {
  const { page, sandbox } = await afterFirstAnswer(t);
  await sandbox.inject({ tool: "invoke_agent", drop: true });
  await send(page, "Lost");
  await see(page, "still the earlier one");
  await sandbox.inject({ tool: "invoke_agent", drop: true, afterRun: true, delayMs: 1_500 });
  await button(page, "Send again").click();
  await button(page.getByRole("dialog"), "Send again").dblclick();
  await eventually(() => inputsOfRuns(sandbox), ["First", "Lost"]);
  await page.reload();
  await see(turn(page, "Lost").last().locator(".prose"), "Lost");
  assert.deepEqual(await questions(page), ["First", "Lost", "Lost"]);
});

test("a failure that is no known refusal is in doubt, and its text does not return to the box", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  for (const fault of [
    { toolError: "The agent stopped: model provider error after 3 steps." },
    { status: 408 },
  ]) {
    await sandbox.inject({ tool: "invoke_agent", afterRun: true, ...fault });
    await ask(page, "Concierge", `Paid for ${Object.keys(fault)}`);
    await see(page, "may have received");
    assert.equal(await field(page, "Message").inputValue(), "");
  }
});

test("a message sent offline is not sent, returns to the box, and keeps its place when it is retried", async (t) => {
  const { page, context, sandbox } = await afterFirstAnswer(t);
  await context.setOffline(true);
  await field(page, "Message").fill("Second");
  await page.keyboard.press("Enter");
  await see(page, /Not sent.*offline/);
  await eventually(() => field(page, "Message").inputValue(), "Second");
  await inspect(page, "offline");
  await context.setOffline(false);
  await button(page, "Retry").dblclick();
  await answers(page).nth(1).waitFor();
  assert.deepEqual(
    [await questions(page), await field(page, "Message").inputValue()],
    [["First", "Second"], ""],
  );
  assert.deepEqual(await inputsOfRuns(sandbox), ["First", "Second"]);
});

test("an outage during a wait shows, and the answer follows it", async (t) => {
  const { page, context, sandbox } = await openSandbox(t, { sandbox: { holdMs: 100, slowMs: HOUR / 2 } });
  await ask(page, "Research Analyst", "Long");
  await see(page, "Working");
  await context.setOffline(true);
  await see(page, "cannot be reached just now");
  await context.setOffline(false);
  await page.getByText("cannot be reached just now").waitFor({ state: "detached" });
  await sandbox.advance(HOUR / 2);
  await answers(page).waitFor();
});

test("a follow-up comes last though the clock was set back", async (t) => {
  const { page } = await afterFirstAnswer(t);
  await page.evaluate(() => {
    const { now } = Date;
    Date.now = () => now() - 60_000;
  });
  await send(page, "Second");
  await answers(page).nth(1).waitFor();
  assert.deepEqual(await questions(page), ["First", "Second"]);
});

test("after the local server restarts, the tab says so and an old conversation has a way on", async (t) => {
  const { page, server, sandbox, newTab } = await afterFirstAnswer(t);
  const [before] = await sandbox.runs();
  await server.close();
  const restarted = await serveLocally({ port: Number(new URL(server.url).port) });
  t.after(restarted.close);
  await send(page, "Second");
  await button(page, "Reload").click();
  await ask(await newTab(), "Concierge", "Elsewhere");
  await eventually(() => inputsOfRuns(restarted.sandbox), ["Elsewhere"]);
  assert.notEqual((await restarted.sandbox.runs())[0].session_id, before.session_id);

  await link(page, "Agents").click();
  await follow(page, "First");
  await send(page, "Third");
  await see(page, "This conversation has ended");
  await inspect(page, "session-ended");
  await button(page, "Send without them").click();
  await see(turn(page, "Third").locator(".prose"), "turn 1");
  await see(page, "does not remember");
});
