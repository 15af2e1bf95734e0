// <endue-chat> in Chromium, on an owner's page with a strict policy, against the Worker in workerd.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openChat } from "./chat-page.mjs";

test("a visitor holds a conversation, with no accessibility violation", async (t) => {
  const { page, input, ask, shows, press, inspect } = await openChat(t);
  await ask("Where is my order? 📦");
  await page.getByRole("cell", { name: "무선 키보드" }).waitFor();
  assert.equal(
    await page.getByRole("link", { name: "refund policy" }).getAttribute("href"),
    "https://shop.example/refunds",
  );
  assert.equal(await input.inputValue(), "");
  await ask("And the next?");
  await shows("turn 2");
  await inspect("answered");
  for (const part of ["title", "restart", "log", "question", "answer", "problem", "input", "send"]) {
    assert.notEqual(await page.locator(`[part=${part}]`).count(), 0, part);
  }

  await press("New chat");
  await ask("Afresh");
  await shows("turn 1");
  assert.equal(await page.getByRole("table").count(), 1);
});

test("a closed tab loses neither the answer nor the draft, even if the first request back fails", async (t) => {
  const { worker, context, page, input, ask, shows, newTab } = await openChat(t, {
    agent: "careful",
    sandbox: { approvalMs: null },
  });
  await ask("Ship it");
  await shows("Waiting for a person");
  await input.fill("Half a thought");
  await page.close();
  await worker.sandbox.approve();

  await context.route("**/conversations/chat", (route) => route.abort(), { times: 1 });
  const next = await newTab();
  await next.shows("Approved and done");
  assert.equal(await next.input.inputValue(), "Half a thought");
  assert.equal((await worker.sandbox.runs()).length, 1);
});

test("two tabs share one conversation, and each keeps its draft", async (t) => {
  const first = await openChat(t);
  const second = await first.newTab();
  await second.input.fill("Typed in the second");
  await first.ask("Asked in the first");
  await second.shows("turn 1");
  assert.equal(await second.input.inputValue(), "Typed in the second");
  await second.ask("Asked in the second");
  await first.shows("turn 2");
});

test("a wait outlasts a restart of the Worker", async (t) => {
  const { worker, ask, shows } = await openChat(t, { agent: "careful", sandbox: { approvalMs: null } });
  await ask("Ship it");
  await shows("Waiting for a person");
  await worker.restart();
  await worker.sandbox.approve();
  await shows("Approved and done");
});

test("a refusal is explained and keeps the text, and Enter waits for the input method", async (t) => {
  const { worker, input, ask, shows, press, questions } = await openChat(t, {
    settings: { GATEWAY_MAX_INPUT: 5 },
  });
  await input.fill("한");
  await input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await ask("Far too long");
  await shows("up to 5 characters");
  await input.fill("Next");
  await press("Edit");
  assert.deepEqual([await input.inputValue(), await questions()], ["Next\nFar too long", []]);
  assert.deepEqual(await worker.sandbox.runs(), []);

  await worker.restart({ GATEWAY_ORIGINS: "https://other.example" });
  await ask("Hi");
  await shows("GATEWAY_ORIGINS");
});

test("hostile text runs nothing and fetches nothing", async (t) => {
  const { worker, page, context, site, ask, shows } = await openChat(t, { sandbox: { hostile: true } });
  const elsewhere = [];
  context.on(
    "request",
    (request) =>
      [worker.url, site.url].includes(new URL(request.url()).origin) || elsewhere.push(request.url()),
  );
  await ask("<img src=x onerror=globalThis.hostileRan=1>");
  await shows("<script>globalThis.hostileRan=1</script>");

  const log = page.getByRole("log");
  assert.equal(await log.locator("script, img, svg, iframe, style, a:not([href^=http])").count(), 0);
  assert.deepEqual([await page.evaluate(() => globalThis.hostileRan), elsewhere], [undefined, []]);
});

test("it works where storage is blocked, and says what that means", async (t) => {
  const { context, newTab } = await openChat(t);
  await context.addInitScript(() =>
    Object.defineProperty(globalThis, "localStorage", {
      get() {
        throw new DOMException("Blocked", "SecurityError");
      },
    }),
  );
  const { ask, shows } = await newTab();
  await ask("Hello");
  await shows("turn 1");
  await shows("cannot save the chat");
});
