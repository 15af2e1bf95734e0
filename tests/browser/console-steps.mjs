// Steps that the tests of connections and of the console share.
import { button, eventually, field, link, see } from "../support/browser.mjs";
import { scripted, text } from "../support/scripted.mjs";

/** An MCP server of the test's own, which answers each method from `results`. */
export function answering(t, results) {
  const initialize = {
    protocolVersion: "2025-06-18",
    capabilities: { tools: {} },
    serverInfo: { name: "s", version: "1" },
  };
  const handlers = Object.entries({ initialize, ...results }).map(([method, result]) => [
    method,
    () => result,
  ]);
  return scripted(t, Object.fromEntries(handlers));
}

/** A server with the one read-only tool that `greet` runs. */
export const startGreeter = (t) =>
  answering(t, {
    "tools/list": { tools: [{ name: "greet", annotations: { readOnlyHint: true }, inputSchema: {} }] },
    "tools/call": text("Hello"),
  });

/** Fills in the form for a new connection. `fields` are by label; `oauth` chooses that sign-in. */
export async function addConnection(page, { service, oauth, revision, ...fields }) {
  await link(page, "Connections").click();
  await link(page, "Add a connection").click();
  if (service) await field(page, "Service").selectOption({ label: service });
  if (revision) await field(page, "Protocol revision").selectOption(revision);
  if (oauth) await button(page, "OAuth").click();
  for (const [label, value] of Object.entries(fields)) await field(page, label).fill(value);
  await button(page, "Save and connect").click();
}

export const tab = (page, name) => link(page.getByRole("navigation", { name: "Console" }), name).click();
export const result = (page) => page.getByRole("region", { name: "Result" });
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

/** Opens a tool, a prompt or a resource of the list that is showing. */
export async function choose(page, name) {
  await field(page, "Search").fill(name);
  await page
    .locator(".pane a")
    .filter({ has: page.getByText(name, { exact: true }) })
    .click();
  await see(page.locator(".page"), name);
}

export async function greet(page) {
  await choose(page, "greet");
  await button(page, "Run").click();
  await see(result(page), "Hello");
}

export async function copied(page, label) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await button(page, label).first().click();
  await eventually(async () => (await clipboard(page)) !== "", true);
  return clipboard(page);
}
