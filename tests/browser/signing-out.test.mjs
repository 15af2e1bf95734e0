import assert from "node:assert/strict";
import { test } from "node:test";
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
  openApp,
  openWithKey,
  see,
} from "../support/browser.mjs";

const WAITS = { sandbox: { holdMs: 100, approvalMs: null } };

async function enterKey(page, key = "sk_sandbox") {
  await field(page, "API key").fill(key);
  await button(page, "Connect").click();
}

async function removeKey(page) {
  await follow(page, "Account");
  await button(page, "Remove key").click();
}

for (const isRemembered of [true, false]) {
  test(`removing a key ${isRemembered ? "that is remembered" : "that each tab holds"} signs every tab out, and stops its wait`, async (t) => {
    const { page, newTab, sandbox } = await openApp(t, WAITS);
    await field(page, "Remember on this device").setChecked(isRemembered);
    await enterKey(page);
    await ask(page, "Release Manager", "Ship it");
    await see(page, "Waiting for approval");
    const other = await newTab();
    if (!isRemembered) await enterKey(other);
    await removeKey(other);

    await see(page, "You are signed out");
    await field(page, "Message").fill("Unpaid");
    await page.keyboard.press("Enter");
    await page.reload();
    await see(page, "You are signed out");
    assert.equal(await field(page, "Message").inputValue(), "Unpaid");
    assert.deepEqual(await inputsOfRuns(sandbox), ["Ship it"]);
  });
}

test("a wait polls no more with a key that was removed, and goes on with the next", async (t) => {
  const { page, sandbox } = await openWithKey(t, "sk_first_key", {
    sandbox: { ...WAITS.sandbox, anyKey: true },
  });
  await ask(page, "Release Manager", "Ship it");
  await see(page, "Waiting for approval");
  await removeKey(page);
  await enterKey(page, "sk_second_key");
  const polls = (await callsOf(sandbox, "get_session")).length;
  await eventually(async () => (await callsOf(sandbox, "get_session")).length > polls + 5, true);
  const keys = (await sandbox.requests()).map(({ headers }) => headers.authorization);
  assert.ok(keys.lastIndexOf("Bearer sk_first_key") < keys.indexOf("Bearer sk_second_key"));
});

test("a wait whose key went with its tab asks for the key", async (t) => {
  const { page, newTab, sandbox } = await openWithKey(t, "sk_sandbox", WAITS);
  await ask(page, "Release Manager", "Ship it");
  await see(page, "Waiting for approval");
  await page.close();
  const next = await newTab(page.url());
  await button(next, "Continue without a key").click();
  await see(next, "not being followed");
  await inspect(next, "signed-out");
  await link(next, "Add a key").first().click();
  await enterKey(next);
  await sandbox.approve();
  await see(next, "The key works");
  await next.goBack();
  await answers(next).waitFor();
});

test("signing out of OAuth reaches every tab", async (t) => {
  const { page, newTab } = await openApp(t, { sandbox: { ...WAITS.sandbox, skipConsent: true } });
  await button(page, "Continue without a key").click();
  await follow(page, "Account");
  await button(page, "Sign in with Endue").click();
  await button(page, "Sign out of OAuth").waitFor();
  const other = await newTab();
  await ask(other, "Release Manager", "Ship it");
  await see(other, "Waiting for approval");
  await button(page, "Sign out of OAuth").click();
  await see(other, "not being followed");
});

test("a tab with another key pays for no message of this one, and loses it no answer", async (t) => {
  const { page, newTab, sandbox } = await openWithKey(t, "sk_sandbox", WAITS);
  await ask(page, "Release Manager", "Ship it");
  await see(page, "Waiting for approval");
  await field(page, "Message").fill("Queued here");
  await page.keyboard.press("Enter");
  const other = await newTab(page.url());
  await enterKey(other, "sk_sandbox_bound");
  await see(other, "Queued here");
  await page.reload();
  await see(page, "another key");
  await sandbox.approve();
  await answers(page).waitFor();
  assert.deepEqual(await inputsOfRuns(sandbox), ["Ship it"]);
});
