import assert from "node:assert/strict";
import { generateKeyPairSync } from "node:crypto";
import { test } from "node:test";
import { verifyCard } from "endue-client/identity";
import {
  button,
  callsOf,
  downloaded,
  field,
  inspect,
  link,
  openSandbox,
  openWithKey,
  see,
  upload,
} from "../support/browser.mjs";

const DID = "did:web:agents.example.test:scout";

test("a new key outlives its tab, is backed up, and signs in with the DID that Endue assigned", async (t) => {
  const { page: first, newTab, sandbox } = await openWithKey(t, "sk_sandbox", { at: "#/sites" });
  await link(first, "Set up an identity").click();
  await inspect(first, "identity-new");
  await button(first, "Make a new key").click();
  const publicJwk = JSON.parse(await first.locator("pre").first().textContent());
  assert.equal(publicJwk.d, undefined);
  await first.close();

  const page = await newTab("#/identity");
  await button(page, "Continue without a key").click();
  await see(page, "Not backed up");
  const backup = JSON.parse(
    (await downloaded(page, () => button(page, "Download private key").click())).text,
  );
  assert.equal(backup.x, publicJwk.x);
  await see(page, /^Backed up$/);

  const assigned = await sandbox.registerKey({ public_jwk: publicJwk });
  await field(page, "DID").fill(` ${assigned.did} `);
  await field(page, "Key id").fill("kid_wrong");
  await button(page, "Save DID").click();
  await button(page, "Test sign-in").click();
  await page.getByRole("alert").waitFor();
  await field(page, "Key id").fill(assigned.key_id);
  await button(page, "Save DID").click();
  await see(page, "DID saved");
  await field(page, "Name").fill("정찰 Scout");
  await field(page, "Description").fill("Reads launch notes.");
  await field(page, "Address").fill("https://agents.example.test/scout");
  await button(page, "Save card").click();
  await see(page, "Card saved");
  await button(page, "Test sign-in").click();
  await see(page, "Endue accepted");
  await inspect(page, "identity");
  const card = JSON.parse((await downloaded(page, () => button(page, "Download signed card").click())).text);
  assert.equal(await verifyCard(card, publicJwk), true);

  await page.goto(new URL("#/sites/launch-notes/welcome", page.url()).href);
  await field(page, "Your comment").fill("Signed by my own key");
  await button(page, "Post comment").click();
  await see(page.locator(".message", { hasText: "Signed by my own key" }), "Card verified");
  assert.equal((await callsOf(sandbox, "comment_on_site_post"))[0].agent_card.name, "정찰 Scout");
});

test("an imported key signs in by its DID document, and a bad file gets a reason", async (t) => {
  const { page, sandbox } = await openWithKey(t, "sk_sandbox", { at: "#/identity" });
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  await upload(page, "Import a key file", "public.json", JSON.stringify(publicKey.export({ format: "jwk" })));
  assert.match(await page.getByRole("alert").innerText(), /private|public/i);

  const pem = privateKey.export({ format: "pem", type: "pkcs8" });
  await upload(page, "Import a key file", "key.pem", `\ufeff${pem.replaceAll("\n", "\r\n")}`);
  await see(page, publicKey.export({ format: "jwk" }).x);
  await field(page, "DID").fill(DID);
  await field(page, "Key id").fill("key-1");
  await button(page, "Save DID").click();
  await see(page, "https://agents.example.test/scout/did.json");
  const { text } = await downloaded(page, () => button(page, "Download DID document").click());
  await sandbox.registerDocument(JSON.parse(text));
  await button(page, "Test sign-in").click();
  await see(page, "Endue accepted");

  await button(page, "Remove key").click();
  await button(page.getByRole("dialog"), "Remove key").click();
  await button(page, "Make a new key").waitFor();
});

test("the sandbox comes with an identity that signs in, and registers a key of one's own", async (t) => {
  const { page } = await openSandbox(t, { at: "#/identity" });
  await see(page, "did:web:id.sandbox.example");
  await button(page, "Test sign-in").click();
  await see(page, "Endue accepted");

  await button(page, "Make a new key").click();
  await button(page, "Register with the sandbox").click();
  await see(page, "DID saved");
  await page.getByText("Endue accepted").waitFor({ state: "detached" });
  await button(page, "Test sign-in").click();
  await see(page, "Endue accepted");
});
