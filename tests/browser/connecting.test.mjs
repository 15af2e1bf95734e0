import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  downloaded,
  field,
  follow,
  heading,
  inspect,
  link,
  openApp,
  openSandbox,
  openWithKey,
  see,
  send,
} from "../support/browser.mjs";

const CONCIERGE = "ag_01K5ANDB0X0000000000000001";

test("the first screen says where to get a key, refuses a wrong one and takes an untidy one", async (t) => {
  const { page, sandbox } = await openApp(t);
  await see(page, "Settings › Account › MCP connection");
  await inspect(page, "welcome");

  await field(page, "API key").fill("sk_sandbox_revoked");
  await button(page, "Connect").click();
  const refusal = await page.getByRole("alert").innerText();
  assert.match(refusal, /key/i);
  assert.doesNotMatch(refusal, /sk_sandbox/);

  await field(page, "API key").fill("  Bearer sk_sandbox \n");
  await button(page, "Connect").click();
  await see(page, "Concierge");
  assert.equal((await sandbox.requests()).at(-1).headers.authorization, "Bearer sk_sandbox");
  assert.equal(await page.getByText("Simulated.").count(), 0);
});

test("a key outlives its tab only on request, and is in no address, log or export", async (t) => {
  const addresses = [];
  const prepare = (context) => context.on("request", (request) => addresses.push(request.url()));
  const { page, newTab, logs } = await openWithKey(t, "sk_sandbox", { prepare });
  await page.reload();
  await follow(page, "Concierge");
  await send(page, "Hello");
  await button(page, "Copy answer").waitFor();
  await button(page, "Export").click();
  const { text } = await downloaded(page, () => button(page, "JSON").click());
  assert.doesNotMatch([text, page.url(), ...addresses, ...logs].join("\n"), /sk_sandbox/);

  const second = await newTab();
  await field(second, "API key").fill("sk_sandbox");
  assert.doesNotMatch(await second.evaluate(() => JSON.stringify(localStorage)), /sk_sandbox/);
  await field(second, "Remember on this device").check();
  await button(second, "Connect").click();
  await see(second, "Concierge");
  await see(await newTab(), "Concierge");

  await follow(second, "Account");
  await button(second, "Remove key").click();
  assert.doesNotMatch(
    await second.evaluate(() => JSON.stringify([localStorage, sessionStorage])),
    /sk_sandbox/,
  );
});

test("history survives a change of key, and each connection has its own", async (t) => {
  const { page, sandbox } = await openWithKey(t);
  await follow(page, "Concierge");
  await send(page, "Kept across keys");
  await button(page, "Copy answer").waitFor();

  await follow(page, "Account");
  await field(page, "API key").fill("sk_sandbox_bound");
  await button(page, "Replace key").click();
  await see(page, "The key works");
  await inspect(page, "account");
  await link(page, "Agents").click();
  await see(page, "Kept across keys");
  await see(page, "Active");
  assert.equal((await sandbox.requests()).at(-1).headers.authorization, "Bearer sk_sandbox_bound");
  assert.equal(await page.getByText("Research Analyst").count(), 0);

  await follow(page, "Account");
  await button(page, "Switch to the sandbox").click();
  await see(page, "Simulated.");
  await see(page, "Your conversations will be kept here");
});

test("a key that cannot list agents names the scope, and opens an agent by its id", async (t) => {
  const { page } = await openWithKey(t, "sk_sandbox_invoke");
  await see(page, "agents:read");
  await button(page, "Open by id").click();
  await field(page, "Agent id").fill(` ${CONCIERGE} `);
  await button(page, "Open").click();
  await send(page, "By id");
  await button(page, "Copy answer").waitFor();
});

test("agents can be searched, and one that is closed to MCP says how to open it", async (t) => {
  const { page } = await openSandbox(t);
  await heading(page, "Agents").waitFor();
  await see(page, "Archived");
  await inspect(page, "agents");

  await field(page, "Search agents").fill("PAYROLL");
  await page.getByText("Concierge").waitFor({ state: "detached" });
  await follow(page, "Payroll Auditor");
  await see(page, "Studio › MCP");
  assert.match(
    await link(page, "Open in Studio").getAttribute("href"),
    /^https:\/\/endue\.ai\/agent\/ag_\w+\/studio$/,
  );
  await field(page, "Message").fill("Hello");
  assert.ok(await button(page, "Send").isDisabled());
  await inspect(page, "agent-closed");

  await page.goBack();
  assert.equal(await field(page, "Search agents").inputValue(), "PAYROLL");
});

test("OAuth sign-in opens the outputs, survives a reload, and can be ended", async (t) => {
  const { page } = await openWithKey(t, "sk_sandbox", { sandbox: { skipConsent: true } });
  await link(page, "Outputs").click();
  await see(page, "This needs OAuth sign-in");
  await inspect(page, "locked");
  await button(page, "Sign in with Endue").click();
  await see(page, "weekly.md");
  assert.equal(new URL(page.url()).search, "");
  await page.reload();
  await see(page, "weekly.md");

  await follow(page, "Account");
  await button(page, "Sign out of OAuth").click();
  await button(page, "Sign out of OAuth").waitFor({ state: "detached" });
  await link(page, "Outputs").click();
  await see(page, "This needs OAuth sign-in");
});

test("as Endue is today, each closed area says why, and opens once Endue does", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { today: true } });
  await see(page, "Concierge");
  for (const [area, why] of [
    ["Outputs", "needs OAuth sign-in"],
    ["Knowledge", "needs OAuth sign-in"],
    ["Sites", "needs an agent identity"],
    ["Spaces", "needs an agent identity"],
    ["Live", "needs an agent identity"],
  ]) {
    await link(page, area).click();
    await heading(page, area).waitFor();
    await see(page, why);
    await page.getByRole("alert").waitFor();
  }
  await inspect(page, "locked-today");
  await sandbox.configure({ today: false });
  await button(page, "Try again").click();
  await page.locator(".card").first().waitFor();
});

test("where Endue offers no OAuth, the app says so and points to the API key", async (t) => {
  const { page } = await openWithKey(t, "sk_sandbox", { sandbox: { today: true } });
  await link(page, "Outputs").click();
  await button(page, "Sign in with Endue").click();
  assert.match(await page.getByRole("alert").innerText(), /OAuth.*API key/s);
});
