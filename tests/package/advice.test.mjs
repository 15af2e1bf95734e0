// The core's messages name no JavaScript option or entry. The binding adds them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, Endue, Exayard } from "endue-client";
import { oauth } from "endue-client/oauth";
import { sandbox } from "endue-client/sandbox";
import { failure } from "../support/scripted.mjs";

const [endueUrl, exayardUrl] = ["https://endue.example/mcp", "https://exayard.example/mcp"];
const auth = { apiKey: "sk_sandbox" };

async function assertNamesOnce(call, name) {
  const { message } = await failure(call);
  assert.equal(message.split(name).length - 1, 1, message);
}

test("an error names the option that would put it right", async () => {
  const silent = () => new Promise(() => {});
  await assertNamesOnce(connect(endueUrl, { fetch: silent, timeoutMs: 1 }), "timeoutMs");
  const options = { url: exayardUrl, fetch: sandbox(), auth, organizationId: "two words" };
  await assertNamesOnce(Exayard.connect(options), "organizationId");
});

test("a refused tool names the entry that has its sign-in", async () => {
  const endue = await Endue.connect({ url: endueUrl, fetch: sandbox(), auth });
  await assertNamesOnce(endue.outputs.list(), "endue-client/oauth");
  await assertNamesOnce(endue.spaces.list(), "endue-client/identity");
});

test("an OAuth error keeps its advice on the way through the client", async () => {
  const signIn = (options) => connect(exayardUrl, { fetch: sandbox(), auth: oauth(options) });
  await assertNamesOnce(signIn({ authorize: () => assert.fail("asked") }), "redirectUri");
  await assertNamesOnce(signIn({ grant: "client_credentials", clientId: "a" }), "clientSecret");
});
