import assert from "node:assert/strict";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { button, field, follow, see, send } from "../support/browser.mjs";
import { startWorker } from "./workerd.mjs";

test("in Chromium, the deployed app asks an agent through the Worker's relay", async (t) => {
  const worker = await startWorker(t, { APP: "on" });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  t.after(() => browser.close());
  const page = await browser.newPage();
  page.setDefaultTimeout(60_000);
  const violations = [];
  page.on(
    "console",
    (message) => /Content Security Policy/.test(message.text()) && violations.push(message.text()),
  );

  await page.goto(worker.url);
  await field(page, "API key").fill("sk_sandbox");
  assert.equal(await button(page, "Try the sandbox").count(), 0);
  await button(page, "Connect").click();
  await follow(page, "Concierge");
  await send(page, "Hello");
  await see(page, "turn 1");
  assert.deepEqual([(await worker.sandbox.runs()).length, violations], [1, []]);
});
