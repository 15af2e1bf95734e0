import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  downloaded,
  field,
  follow,
  link,
  openWithKey,
  see,
  send,
  upload,
} from "../support/browser.mjs";
import { choose, copied, result, tab } from "./console-steps.mjs";

test("no key or token of an account reaches a page, an address, a log, copied code or an export", async (t) => {
  const seen = [];
  const prepare = (context) => context.on("request", (request) => seen.push(request.url()));
  const { page, server, sandbox, logs } = await openWithKey(t, "sk_sandbox_bound", {
    sandbox: { skipConsent: true },
    prepare,
  });
  const note = async () => seen.push(page.url(), await page.content());
  const exported = async (label) =>
    seen.push((await downloaded(page, () => button(page, label).click())).text);

  await link(page, "Outputs").click();
  await button(page, "Sign in with Endue").click();
  await see(page, "weekly.md");
  const { did, key_id, private_jwk } = server.config.sandbox.identity;
  await link(page, "Identity").click();
  await upload(page, "Import a key file", "key.jwk", JSON.stringify(private_jwk));
  await field(page, "DID").fill(did);
  await field(page, "Key id").fill(key_id);
  await button(page, "Save DID").click();
  await exported("Download DID document");
  await note();
  await link(page, "Live").click();
  await page.locator(".card").first().waitFor();

  // Servers quote the key that they refuse.
  await sandbox.inject({
    tool: "invoke_agent",
    toolError: "403 forbidden: sk_sandbox_bound may not do this",
  });
  await link(page, "Agents").click();
  await follow(page, "Concierge");
  await send(page, "Hello");
  await see(page, "may not do this");
  await button(page, "Export").click();
  await exported("JSON");
  await note();

  await link(page, "Console").click();
  for (const tool of ["list_agents", "list_outputs", "list_spaces"]) {
    await choose(page, tool);
    await button(page, "Run").click();
    await result(page).getByRole("table").waitFor();
    seen.push(await copied(page, "Copy as code"), await copied(page, "Copy as curl"));
  }
  await tab(page, "Traffic");
  await exported("Export");
  await note();

  const bearers = (await sandbox.requests()).flatMap(
    ({ headers }) => /^Bearer (.+)/.exec(headers.authorization)?.[1] ?? [],
  );
  const secrets = [...new Set(bearers), private_jwk.d];
  assert.equal(secrets.length, 4, "the key, the OAuth token, the DID token and the private key");
  const everything = [...seen, ...logs].join("\n");
  assert.deepEqual(
    secrets.filter((secret) => everything.includes(secret)),
    [],
  );
});
