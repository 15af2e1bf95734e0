// Runs the built app (dist/app) in Chromium, against a local server and sandbox of the test's own.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { startLocalServer } from "./local-server.mjs";

const PATIENCE_MS = Number(process.env.BROWSER_TIMEOUT_MS ?? 45_000);
const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

let launched;
after(async () => (await launched)?.close());

/**
 * Opens the app in a fresh profile. The test fails if a page throws, panics, breaks its
 * Content-Security-Policy, or asks for anything from outside the loopback interface.
 *
 * Options: `sandbox` (the sandbox's options), `context` (Playwright's), `prepare(context)` (runs before
 * the first page loads), `at` (the first address, such as "#/outputs").
 */
export async function openApp(t, { sandbox = {}, context: contextOptions, prepare, at = "" } = {}) {
  launched ??= chromium.launch({ executablePath: process.env.CHROMIUM });
  const server = await startLocalServer(sandbox);
  const context = await (
    await launched
  ).newContext({
    viewport: { width: 1280, height: 800 },
    permissions: ["clipboard-read", "clipboard-write"],
    reducedMotion: "reduce",
    ...contextOptions,
  });
  context.setDefaultTimeout(PATIENCE_MS);

  const [faults, logs] = [[], []];
  context.on("weberror", (thrown) => faults.push(thrown.error().stack || thrown.error().message));
  context.on("console", (message) => {
    logs.push(message.text());
    // The preview frame's policy is meant to refuse things.
    const inPreview =
      message.location().url === "about:srcdoc" || /default-src 'none'|img-src data:"/.test(message.text());
    if (/panicked/.test(message.text()) || (/Content Security Policy/.test(message.text()) && !inPreview)) {
      faults.push(message.text());
    }
  });
  context.on("request", (request) => {
    const { protocol, hostname } = new URL(request.url());
    if (protocol.startsWith("http") && !["localhost", "127.0.0.1"].includes(hostname))
      faults.push(`fetched ${request.url()}`);
  });
  t.after(async () => {
    await context.close();
    await server.close();
    assert.equal([...new Set(faults)].join("\n"), "");
  });

  await prepare?.(context, server);
  const newTab = async (address = "") => {
    const page = await context.newPage();
    await page.goto(new URL(address, server.url).href);
    return page;
  };
  return { page: await newTab(at), newTab, context, server, sandbox: server.sandbox, logs, faults };
}

/** The app, after "Try the sandbox". */
export async function openSandbox(t, options) {
  const app = await openApp(t, options);
  await button(app.page, "Try the sandbox").click();
  await link(app.page, "Identity").waitFor();
  return app;
}

/** The app, connected by a key to "Endue", which in tests is the sandbox too. */
export async function openWithKey(t, key = "sk_sandbox", options) {
  const app = await openApp(t, options);
  await field(app.page, "API key").fill(key);
  await button(app.page, "Connect").click();
  await link(app.page, "Identity").waitFor();
  return app;
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const link = (scope, name) => scope.getByRole("link", { name, exact: true });
export const heading = (scope, name) => scope.getByRole("heading", { name, exact: true });
export const field = (scope, name) => scope.getByLabel(name, { exact: true });

/** Follows the first link whose name holds `name`. */
export const follow = (page, name) => page.getByRole("link", { name }).first().click();
export const see = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

export async function send(page, text) {
  await field(page, "Message").fill(text);
  await button(page, "Send").click();
}

/** Begins a conversation with an agent. */
export async function ask(page, agent, text) {
  await link(page, "Agents").click();
  await page.locator(".card", { hasText: agent }).click();
  await send(page, text);
  await heading(page, text).waitFor();
}

export const answers = (page) => button(page, "Copy answer");
export const inputsOfRuns = async (sandbox) => (await sandbox.runs()).map((run) => run.input);

/** Waits until `read()` gives `expected`. */
export async function eventually(read, expected) {
  for (const deadline = Date.now() + PATIENCE_MS; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** The name and text of the file that `act` downloads. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), "utf8") };
}

export const upload = (page, label, name, content) =>
  field(page, label).setInputFiles({
    name,
    mimeType: "application/octet-stream",
    buffer: Buffer.from(content),
  });

/** The arguments of each call of a tool that reached the sandbox. */
export async function callsOf(sandbox, tool) {
  return (await sandbox.requests())
    .filter((request) => request.tool === tool)
    .map((request) => request.arguments);
}

/**
 * Checks the screen with axe, light and dark, and that nothing sticks out or is cut off on a narrow phone.
 * With SCREENSHOTS set to a folder, it also saves pictures there.
 */
export async function inspect(page, name) {
  const folder = process.env.SCREENSHOTS;
  if (folder) mkdirSync(folder, { recursive: true });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(AXE);

  for (const [colorScheme, width, height] of [
    ["dark", 390, 800],
    ["light", 1280, 800],
  ]) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    const violations = await page.evaluate(async () => {
      const { violations } = await window.axe.run({
        iframes: false,
        preload: false,
        resultTypes: ["violations"],
      });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
    });
    assert.deepEqual(violations, [], `${name}, ${colorScheme}`);
    if (folder) await page.screenshot({ path: `${folder}/${name}-${width}.png` });
  }

  await page.setViewportSize({ width: 360, height: 740 });
  const overflowing = await page.evaluate(() =>
    [...document.querySelectorAll("html, main, .page, .thread, .chat, .split, dialog")]
      .filter((element) => element.scrollWidth > element.clientWidth)
      .concat(
        [...document.querySelectorAll(".list, .code-block, .tree")].filter(
          (box) => box.scrollHeight > box.clientHeight,
        ),
      )
      .map((element) => element.className || element.tagName),
  );
  assert.deepEqual(overflowing, [], `${name} at 360 px`);
  await page.setViewportSize({ width: 1280, height: 800 });
}
