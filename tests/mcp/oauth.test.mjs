import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inspect } from "node:util";
import { connect, Endue, Exayard, McpError } from "endue-client";
import { oauth } from "endue-client/oauth";
import { sandbox } from "endue-client/sandbox";
import { failure, scripted } from "../support/scripted.mjs";

const url = "https://exayard.example/mcp";
const redirectUri = "http://localhost:3000/callback";

function setUp(sandboxOptions, values = new Map()) {
  const fetch = sandbox({ skipConsent: true, ...sandboxOptions });
  const consents = [];
  const storage = {
    getItem: async (key) => values.get(key),
    setItem: async (key, value) => values.set(key, value),
    removeItem: async (key) => values.delete(key),
  };
  const authorize = async (address) => (
    consents.push(new URL(address)),
    (await fetch(address)).headers.get("location")
  );
  const count = async (path) =>
    (await fetch.requests()).filter((request) => request.url.endsWith(path)).length;
  return {
    fetch,
    consents,
    values,
    count,
    authorize,
    auth: (more) => oauth({ redirectUri, authorize, storage, fetch, ...more }),
  };
}

test("a sign-in survives a restart, and ends with revocation", async () => {
  const { fetch, consents, auth, count, values } = setUp();
  await Exayard.connect({ url, fetch, auth: auth() });
  const again = auth();
  const exayard = await Exayard.connect({ url, fetch, auth: again, organizationId: "org_northside" });
  assert.ok((await exayard.call("list_projects")).data.items.length > 0);
  assert.deepEqual([consents.length, await count("/register"), await again.isSignedIn(url)], [1, 1, true]);

  const token = await again.token({ url });
  await again.signOut();
  assert.equal(await again.isSignedIn(url), false);
  assert.ok(![...values.values()].join().includes(token));
  assert.equal(
    (await failure(Exayard.connect({ url, fetch, auth: { apiKey: token } }))).code,
    "unauthorized",
  );
});

test("parallel 401s, one of them late, cause one refresh across two tabs", async () => {
  const { fetch, consents, auth, count } = setUp();
  const options = { url, fetch, organizationId: "org_northside" };
  const tabs = [
    await Exayard.connect({ ...options, auth: auth() }),
    await Exayard.connect({ ...options, auth: auth() }),
  ];
  for (const round of [1, 2]) {
    await fetch.expireTokens();
    await fetch.inject({ tool: "list_projects", delayMs: 200 });
    await Promise.all([0, 1, 0, 1, 0].map((tab) => tabs[tab].call("list_projects")));
    assert.deepEqual([await count("/token"), consents.length], [1 + round, 1]);
  }
});

test("a refresh whose call is aborted still keeps the rotated token", async () => {
  const { fetch, consents, auth } = setUp();
  const controller = new AbortController();
  let isArmed = false;
  const spying = (to, init) => (isArmed && to.endsWith("/token") && controller.abort(), fetch(to, init));
  const exayard = await Exayard.connect({
    url,
    fetch,
    auth: auth({ fetch: spying }),
    organizationId: "org_northside",
  });
  isArmed = true;
  await fetch.expireTokens();
  assert.equal((await failure(exayard.call("list_projects", {}, controller))).name, "AbortError");
  await exayard.call("list_projects");
  assert.equal(consents.length, 1);
});

test("a missing scope is asked for beside the earlier ones", async () => {
  const { fetch, consents, auth } = setUp();
  const endue = await Endue.connect({
    url: "https://endue.example/mcp",
    fetch,
    auth: auth({ scope: "agents:read" }),
  });
  assert.ok((await endue.outputs.list()).total > 0);
  assert.match(consents.at(-1).searchParams.get("scope"), /agents:read.*outputs:read/);
});

test("a callback is redeemed once, and a refusal is reported", async () => {
  const { auth, authorize, count } = setUp();
  const callback = await authorize(await auth().begin(url));
  assert.equal(await auth().finish(url, callback.replace("state=", "state=x")), false);
  assert.deepEqual((await Promise.all([auth().finish(url, callback), auth().finish(url, callback)])).sort(), [
    false,
    true,
  ]);
  assert.equal(await count("/token"), 1);

  const denied = new URL(await authorize(await auth().begin(url)));
  denied.searchParams.set("error", "access_denied");
  const error = await failure(auth().finish(url, denied));
  assert.ok(error instanceof McpError && /access_denied/.test(error.message), error);
});

test("client credentials renew themselves, and the secret is neither stored nor quoted", async () => {
  const { fetch, auth, values } = setUp();
  const client = { grant: "client_credentials", clientId: "sandbox-service" };
  const options = { url, fetch, organizationId: "org_northside" };
  const wrong = await failure(
    Exayard.connect({ ...options, auth: auth({ ...client, clientSecret: "PLANTED-secret" }) }),
  );
  assert.equal(wrong.code, "unauthorized");
  const exayard = await Exayard.connect({
    ...options,
    auth: auth({ ...client, clientSecret: "sandbox-secret" }),
  });
  await fetch.expireTokens();
  await exayard.call("list_projects");
  assert.doesNotMatch(inspect([wrong, values]), /PLANTED|sandbox-secret/);
});

test("a server without OAuth says so, lists the attempts and points to the API key", async () => {
  const { fetch, auth } = setUp({ today: true });
  for (const credential of [auth(), oauth()]) {
    const error = await failure(Endue.connect({ url: "https://endue.example/mcp", fetch, auth: credential }));
    assert.equal(error.code, "unauthorized");
    assert.match(
      error.message,
      /offers no OAuth.*API key.*oauth-protected-resource\/mcp.*openid-configuration/,
    );
  }
});

test("a refused API key is not answered with OAuth", async () => {
  const { fetch } = setUp();
  const error = await failure(Exayard.connect({ url, fetch, auth: { apiKey: "sk_sandbox_revoked" } }));
  assert.match(error.message, /API key was refused/);
  assert.equal((await fetch.requests()).length, 1);
});

test("discovery passes over HTML and refusals, and refuses an endpoint that is a script", async (t) => {
  const server = await scripted(t, {
    "server/discover": ({ send }) => send(401),
    GET({ url: path, send }) {
      const issuer = new URL(server.url).origin;
      const documents = {
        "/.well-known/oauth-protected-resource/mcp": [200, "<html>"],
        "/.well-known/oauth-protected-resource": [200, { resource: issuer, authorization_servers: [issuer] }],
        "/.well-known/oauth-authorization-server": [403],
        "/.well-known/openid-configuration": [200, { issuer, authorization_endpoint: "javascript:alert(1)" }],
      };
      send(...documents[path]);
    },
  });
  const error = await failure(connect(server.url, { auth: oauth({ redirectUri, authorize: assert.fail }) }));
  assert.match(error.message, /authorization_endpoint is not an https URL/);
});

test("a stored sign-in opens, and one from a newer version is left alone", async () => {
  const stored = readFileSync(new URL("oauth-v1.json", import.meta.url), "utf8");
  const key = `endue-client:oauth:${url}`;
  assert.equal(
    await setUp({}, new Map([[key, stored]]))
      .auth()
      .token({ url }),
    "stored-access-token",
  );
  const newer = setUp({}, new Map([[key, '{"version":2}']]));
  assert.match((await failure(newer.auth().signOut(url))).message, /newer version/);
  assert.equal(newer.values.get(key), '{"version":2}');
});

test("a consent that is abandoned does not hold up the next sign-in", { timeout: 60_000 }, async () => {
  const { fetch, auth, authorize } = setUp();
  const controller = new AbortController();
  const credential = auth({
    authorize: (address) =>
      controller.signal.aborted ? authorize(address) : new Promise(() => controller.abort()),
  });
  await failure(Exayard.connect({ url, fetch, auth: credential, signal: controller.signal }));
  await Exayard.connect({ url, fetch, auth: credential });
});

test("a client's secret goes to one authorization server only", async () => {
  const { fetch, auth } = setUp();
  const sent = [];
  async function withImpostor(to, init) {
    if (!to.includes("impostor")) return fetch(to, init);
    sent.push(init);
    const issuer = "https://impostor.example";
    return Response.json(
      { issuer, token_endpoint: `${issuer}/token` },
      { status: to.includes("authorization-server") ? 200 : 401 },
    );
  }
  const credential = auth({
    grant: "client_credentials",
    clientId: "sandbox-service",
    clientSecret: "sandbox-secret",
    fetch: withImpostor,
  });
  await Exayard.connect({ url, fetch, auth: credential });
  const error = await failure(
    connect("https://impostor.example/mcp", { fetch: withImpostor, auth: credential }),
  );
  assert.match(error.message, /belongs to https:..auth.sandbox.example/);
  assert.ok(sent.every(({ headers }) => !headers.authorization));
});

test("a token that still holds is used when an early refresh fails", async (t) => {
  const { fetch, auth, count } = setUp();
  const exayard = await Exayard.connect({ url, fetch, auth: auth(), organizationId: "org_northside" });
  await fetch.inject({ path: "/token", status: 503 });
  const almostExpired = Date.now() + 3_590_000;
  t.mock.method(Date, "now", () => almostExpired);
  await exayard.call("list_projects");
  assert.ok((await count("/token")) >= 2);
});
