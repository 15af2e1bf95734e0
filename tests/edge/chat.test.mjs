// <endue-chat> in Chromium, on an owner's page with a strict policy, against the Worker in workerd.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import fixture from "./fixtures/storage-v1.json" with { type: "json" };
import { until, upstream } from "./support.mjs";
import { visitor } from "./visitor.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

async function openChat(t, { agent = "quick", settings, sandbox, context: contextOptions } = {}) {
  const site = await upstream(t, (_, response) => {
    const policy = `default-src 'none'; script-src ${worker.url}; connect-src ${worker.url}; img-src *; require-trusted-types-for 'script'`;
    // With hostile text, the page must not be what keeps it harmless.
    response.writeHead(200, {
      "content-type": "text/html",
      ...(!sandbox?.hostile && { "content-security-policy": policy }),
    });
    response.end(`<!doctype html><html lang="en"><meta name="color-scheme" content="light dark"><title>Shop</title>
      <script type="module" src="${worker.url}/endue-chat.js"></script>
      <main><h1>Shop</h1><endue-chat agent="${agent}" greeting="How can we help?"></endue-chat></main>`);
  });
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_ORIGINS: site.url, ...settings }, sandbox);
  const context = await browser.newContext(contextOptions);
  t.after(() => context.close());
  context.setDefaultTimeout(60_000);

  async function newTab() {
    const page = await context.newPage();
    await page.goto(site.url);
    const input = page.getByRole("textbox", { name: "Your message" });
    const ask = async (text) => {
      await page.getByRole("button", { name: "Send", disabled: false }).waitFor();
      await input.fill(text);
      await input.press("Enter");
    };
    const shows = (text) => page.getByText(text).first().waitFor();
    return { page, input, ask, shows };
  }
  return { worker, context, site, newTab, ...(await newTab()) };
}

for (const colorScheme of ["light", "dark"]) {
  test(`a visitor holds a conversation, with no accessibility violation in ${colorScheme}`, async (t) => {
    const { page, input, ask, shows } = await openChat(t, { context: { colorScheme } });
    await ask("Where is my order? 📦");
    await page.getByRole("cell", { name: "무선 키보드" }).waitFor();
    assert.equal(
      await page.getByRole("link", { name: "refund policy" }).getAttribute("href"),
      "https://shop.example/refunds",
    );
    assert.equal(await input.inputValue(), "");
    await ask("And the next?");
    await shows("turn 2");

    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    assert.deepEqual(
      violations.map(({ id, nodes }) => [id, nodes[0].html]),
      [],
    );

    await page.getByRole("button", { name: "New chat" }).click();
    await ask("Afresh");
    await shows("turn 1");
    assert.equal(await page.getByRole("table").count(), 1);
  });
}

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

test("what version 1 of the element stored opens", async (t) => {
  const { worker, page, input, shows } = await openChat(t);
  const guest = visitor(worker, { token: fixture.chat.token });
  await guest.put("chat/turns/t0", { input: "Asked long ago" }, { origin: new URL(page.url()).origin });
  const entry = [`endue-chat/1 ${worker.url} quick`, JSON.stringify(fixture.chat)];
  await page.evaluate(([key, value]) => localStorage.setItem(key, value), entry);
  await page.reload();
  await shows("Asked long ago");
  assert.equal(await input.inputValue(), fixture.chat.draft);
});

test("a wait outlasts a restart of the Worker", async (t) => {
  const { worker, ask, shows } = await openChat(t, { agent: "careful", sandbox: { approvalMs: null } });
  await ask("Ship it");
  await shows("Waiting for a person");
  await worker.restart();
  await worker.sandbox.approve();
  await shows("Approved and done");
});

test("a question whose reply never came is kept, and runs once when it is sent again", async (t) => {
  const { worker, page, input, ask, shows } = await openChat(t);
  await page.route("**/turns/*", async (route) => {
    await route.fetch();
    await route.abort();
  });
  await ask("Only once");
  await shows("cannot be reached");
  assert.equal(await input.inputValue(), "Only once");
  await page.unrouteAll();
  await input.press("Enter");
  await shows("turn 1");
  assert.equal((await worker.sandbox.runs()).length, 1);
});

test("a refusal is explained and keeps the text, and Enter waits for the input method", async (t) => {
  const { worker, input, ask, shows } = await openChat(t, { settings: { GATEWAY_MAX_INPUT: 5 } });
  await input.fill("한");
  await input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await ask("Far too long");
  await shows("up to 5 characters");
  assert.equal(await input.inputValue(), "Far too long");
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
  await until(() => page.getByRole("button", { name: "Send", disabled: false }).count());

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
