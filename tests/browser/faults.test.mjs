import assert from "node:assert/strict";
import { test } from "node:test";
import { answers, ask, button, inspect, openSandbox, see } from "../support/browser.mjs";

test("a panic leaves the screen as it is, says so, and the app goes on working", async (t) => {
  const { page, faults } = await openSandbox(t);
  // Leptos panics if it cannot make an element, as it does when a signal is read after its screen has gone.
  await page.evaluate(() => {
    const { createElement } = document;
    document.createElement = (tag) => (tag === "dialog" ? undefined.tag : createElement.call(document, tag));
  });
  await button(page, "Go to").click();
  await see(page, "fault of its own");
  await ask(page, "Concierge", "Still there?");
  await answers(page).waitFor();
  await inspect(page, "fault");
  assert.match(faults.splice(0).join("\n"), /panicked/);
});
