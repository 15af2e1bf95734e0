import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answers,
  ask,
  button,
  callsOf,
  downloaded,
  eventually,
  field,
  follow,
  heading,
  inspect,
  link,
  openSandbox,
  see,
  send,
} from "../support/browser.mjs";
import { serve } from "../support/serve.mjs";

const HOUR = 3_600_000;

const scripted = (output_text) => ({
  tool: "invoke_agent",
  result: { session_id: "ses_1", status: "completed", output_text },
});

test("from the first screen to a polled answer, with a reload in the middle", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { holdMs: 100, slowMs: HOUR / 2 } });
  await see(page, "Simulated.");
  await ask(page, "Research Analyst", "Compare battery suppliers");
  await see(page, "Working");
  await see(page, /^[1-9]\d* s$/);
  await inspect(page, "waiting");

  await page.reload();
  await see(page, "Working");
  await see(page, "Simulated.");
  await sandbox.advance(HOUR / 2);
  await answers(page).waitFor();
  assert.match(await page.locator(".prose").innerText(), /Compare battery suppliers/);
  assert.equal((await sandbox.runs()).length, 1);
  assert.ok((await callsOf(sandbox, "get_session")).length > 0);
});

test("a conversation continues its session, and renders tables and code", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await follow(page, "Concierge");
  await see(page, "Model");
  await inspect(page, "agent");
  await send(page, "What can you do?");
  await page.getByRole("table").waitFor();
  await button(page, "Copy").first().click();
  await eventually(
    () => page.evaluate(() => navigator.clipboard.readText()),
    await page.locator("pre").first().textContent(),
  );
  await inspect(page, "conversation");

  await field(page, "Message").fill("And then?");
  await page.keyboard.press("Enter");
  await answers(page).nth(1).waitFor();
  const [first, second] = await sandbox.runs();
  assert.equal(second.session_id, first.session_id);
});

test("Enter waits for the input method, and Shift+Enter breaks the line", async (t) => {
  const { page, context, sandbox } = await openSandbox(t);
  await follow(page, "번역 도우미");
  await field(page, "Message").click();
  const devtools = await context.newCDPSession(page);
  await devtools.send("Input.imeSetComposition", { text: "안녕", selectionStart: 2, selectionEnd: 2 });
  await devtools.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 13,
  });
  await devtools.send("Input.insertText", { text: "안녕" });
  await page.keyboard.press("Shift+Enter");
  await page.keyboard.insertText("하세요");
  await page.keyboard.press("Enter");
  await answers(page).waitFor();
  assert.deepEqual(
    (await sandbox.runs()).map((run) => run.input),
    ["안녕\n하세요"],
  );
});

test("raw HTML stays text, only safe links are links, and an image waits for a click", async (t) => {
  const { page, server, sandbox } = await openSandbox(t);
  const picture = new URL("/logo.svg?asked", server.url).href;
  const fetched = [];
  page.on("request", (request) => request.url() === picture && fetched.push(picture));
  await sandbox.inject(
    scripted(
      `<b>bold</b> [a](javascript:alert(1)) [b](https://example.test/) <team@example.test> [c](#/account)\n\n![chart](${picture})\n\n${">".repeat(5000)} deep`,
    ),
  );
  await ask(page, "Concierge", "Show me");
  await see(page, "<b>bold</b>");
  await see(page, "deep");
  const links = await page.locator(".prose a").evaluateAll((links) => links.map((link) => link.href));
  assert.deepEqual(links, ["https://example.test/", "mailto:team@example.test"]);
  assert.deepEqual(fetched, []);
  await page.getByRole("button", { name: "Load image from" }).click();
  await eventually(() => page.getByAltText("chart").evaluate((image) => image.naturalWidth > 0), true);
});

test("a 429 is waited out, and the agent runs once", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await sandbox.inject({ tool: "invoke_agent", status: 429, retryAfter: 1 });
  await ask(page, "Concierge", "Busy?");
  await answers(page).waitFor();
  const invokes = (await sandbox.requests()).filter((request) => request.tool === "invoke_agent");
  assert.deepEqual(
    invokes.map((request) => request.status),
    [429, 200],
  );
  assert.equal((await sandbox.runs()).length, 1);
});

test("an approval links to Endue, and the answer follows it", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { holdMs: 100, approvalMs: null } });
  await ask(page, "Release Manager", "Ship it");
  await see(page, "Waiting for approval");
  assert.match(await link(page, "Approve in Endue").getAttribute("href"), /^https:\/\/endue\.ai\//);
  await inspect(page, "approval");
  await sandbox.approve();
  await answers(page).waitFor();
});

test("a run that fails says so", async (t) => {
  const { page } = await openSandbox(t);
  await ask(page, "Legacy Importer", "Import it");
  await see(page, "The run failed");
  await inspect(page, "failed");
});

test("eight slow asks at once, from two tabs, queue in sight, and leave the rest of the app working", async (t) => {
  // A server in front of the sandbox holds each run's real connection until the test lets it go.
  const { promise: released, resolve: release } = Promise.withResolvers();
  let open = 0;
  async function prepare(context, { config, sandbox }) {
    const holding = await serve(async (request) => {
      if ((await request.clone().text()).includes("invoke_agent")) {
        open++;
        await released;
      }
      return sandbox(request);
    });
    t.after(holding.close);
    const json = { ...config, sandbox: { ...config.sandbox, endue: holding.url } };
    await context.route("**/config.json", (route) => route.fulfill({ json }));
  }
  const { page, newTab, sandbox } = await openSandbox(t, { sandbox: { slowMs: 100 }, prepare });
  const other = await newTab();
  for (let number = 1; number <= 8; number++) {
    await ask(number <= 2 ? other : page, "Research Analyst", `Question ${number}`);
  }
  await see(page, /^Queued$/);
  await link(page, "Outputs").click();
  await see(page, "weekly.md");
  assert.equal(open, 4, "two of the browser's six connections stay free");

  release();
  await link(page, "Agents").click();
  for (let number = 1; number <= 8; number++) {
    await follow(page, `Question ${number}`);
    await see(page.locator(".prose"), `Question ${number}`);
  }
  assert.equal((await sandbox.runs()).length, 8);
});

test("a draft survives a reload and a failed send", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await follow(page, "Concierge");
  await field(page, "Message").fill("Half a thought");
  await page.reload();
  await eventually(() => field(page, "Message").inputValue(), "Half a thought");

  await sandbox.inject({ tool: "invoke_agent", status: 403 });
  await button(page, "Send").click();
  await see(page, "Not sent");
  await eventually(() => field(page, "Message").inputValue(), "Half a thought");
  await button(page, "Send").click();
  await answers(page).waitFor();
  assert.equal(await page.locator(".question").count(), 1);
  assert.equal(await field(page, "Message").inputValue(), "");
});

test("history can be renamed, searched, exported and deleted", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await ask(page, "Concierge", "Other topic");
  await answers(page).waitFor();
  await sandbox.inject(scripted("The **walrus** is ready."));
  await ask(page, "Concierge", "Status?");
  await answers(page).waitFor();

  await button(page, "Rename").click();
  await field(page, "Title").fill("Zoo 계획");
  await button(page, "Save").click();
  await heading(page, "Zoo 계획").waitFor();
  assert.equal(await page.evaluate(() => document.activeElement.ariaLabel), "Rename");
  await field(page, "Search history").fill("WALRUS");
  const listed = () => page.locator(".pane a .clip:first-child").allInnerTexts();
  await eventually(listed, ["Zoo 계획"]);

  await button(page, "Export").click();
  assert.deepEqual(await downloaded(page, () => button(page, "Markdown").click()), {
    name: "zoo-계획.md",
    text: "# Zoo 계획\n\n_Simulated in the sandbox._\n\n## You\n\nStatus?\n\n## Concierge\n\nThe **walrus** is ready.\n",
  });

  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await eventually(listed, []);
  await page.reload();
  await eventually(listed, ["Other topic"]);
});

test("two tabs share a conversation, and one takes over the other's wait", async (t) => {
  const { page, newTab, sandbox } = await openSandbox(t, { sandbox: { holdMs: 100, slowMs: HOUR / 2 } });
  await ask(page, "Research Analyst", "Shared question");
  await see(page, "Working");
  const second = await newTab(page.url());
  await see(second, "Working");
  await button(second, "Rename").click();
  await field(second, "Title").fill("Renamed elsewhere");
  await button(second, "Save").click();
  await heading(page, "Renamed elsewhere").waitFor();

  await page.close();
  await sandbox.advance(HOUR / 2);
  await answers(second).waitFor();
  await heading(second, "Renamed elsewhere").waitFor();
  assert.equal((await sandbox.runs()).length, 1);
});
