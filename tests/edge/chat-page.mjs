// <endue-chat> in Chromium, on an owner's page with a strict policy, against the Worker in workerd.
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { until, upstream } from "./support.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

export const PATIENCE_MS = Number(process.env.BROWSER_TIMEOUT_MS ?? 60_000);

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/** Gives the first tab, with `newTab` for more. The test fails if a page throws. */
export async function openChat(t, { agent = "quick", settings, sandbox } = {}) {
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
  const context = await browser.newContext({ viewport: { width: 390, height: 600 } });
  const thrown = [];
  context.on("weberror", (event) => thrown.push(event.error().message));
  t.after(async () => {
    await context.close();
    assert.deepEqual(thrown, []);
  });
  context.setDefaultTimeout(PATIENCE_MS);
  // A tab that is asleep, or in the back-forward cache, is not told what other tabs store.
  await context.addInitScript(() =>
    addEventListener("storage", (event) => globalThis.isAsleep && event.stopImmediatePropagation()),
  );

  /** `prepare(page)` runs before the page loads. */
  async function newTab(prepare) {
    const page = await context.newPage();
    await prepare?.(page);
    await page.goto(site.url);
    return tabOf(page);
  }
  const runs = async () => (await worker.sandbox.runs()).map(({ input }) => input);
  return { worker, context, site, newTab, runs, ...(await newTab()) };
}

function tabOf(page) {
  const input = page.getByRole("textbox", { name: "Your message" });
  const button = (name) => page.getByRole("button", { name, exact: true });
  const rows = () => page.getByRole("log").evaluate(readRows);
  return {
    page,
    input,
    button,
    rows,
    questions: async () => (await rows()).map(({ question }) => question),
    press: (name) => button(name).click(),
    shows: (text) => page.getByText(text).first().waitFor(),
    holds: (text) => until(async () => (await input.inputValue()) === text, PATIENCE_MS / 1000),
    setAsleep: (isAsleep) => page.evaluate((value) => (globalThis.isAsleep = value), isAsleep),
    inspect: (name) => inspect(page, name),
    async ask(text) {
      await input.fill(text);
      await input.press("Enter");
    },
  };
}

/** Each question, with all the text that follows it. */
function readRows(log) {
  return Array.from(log.querySelectorAll("[part=question]"), (question) => {
    let outcome = "";
    for (let next = question; (next = next.nextElementSibling) && !next.matches("[part=question]");) {
      outcome += next.textContent;
    }
    return { question: question.lastChild.textContent, outcome };
  });
}

/** Waits until `reader` can see all that `writer` has stored, as it would by the time a person changed tabs. */
export async function storageReaches(writer, reader) {
  const mark = crypto.randomUUID();
  await writer.page.evaluate((mark) => localStorage.setItem(mark, "1"), mark);
  await until(() => reader.page.evaluate((mark) => localStorage.getItem(mark), mark));
}

/** Checks the screen with axe, light and dark. With SCREENSHOTS set to a folder, it saves pictures there. */
async function inspect(page, name) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    assert.deepEqual(
      violations.map(({ id, nodes }) => [id, nodes[0].html]),
      [],
    );
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/chat-${name}-${colorScheme}.png` });
  }
}
