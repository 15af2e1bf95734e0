// What only a page meets: CORS, and an OAuth sign-in that leaves the page and comes back.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "../support/chromium.mjs";
import { root, serveFolder } from "../support/installed.mjs";
import { startLocalServer } from "../support/local-server.mjs";
import { scripted, text, withSession } from "../support/scripted.mjs";

const browser = await launch();
const blank = `${await serveFolder(root)}/tests/package/blank.html`;

/** Calls a tool from a page, and gives the result's text or the error's message. */
const callFrom = (tab, url, signIn = false) =>
  tab.evaluate(
    async ({ url, signIn }) => {
      const [{ connect }, { oauth }] = await Promise.all([
        import("/dist/web/index.js"),
        import("/dist/web/oauth.js"),
      ]);
      const options = {
        auth: signIn ? oauth() : undefined,
        headers: signIn ? { "Exayard-Organization-Id": "org_harbor" } : {},
      };
      return connect(url, options)
        .then((mcp) => mcp.call("list_projects"))
        .then(({ text }) => text, String);
    },
    { url, signIn },
  );

async function open(context = browser) {
  const tab = await context.newPage();
  await tab.goto(blank);
  return tab;
}

test("a refused preflight and a hidden session header are each named", async (t) => {
  const tab = await open();
  assert.match(await callFrom(tab, (await scripted(t)).url), /CORS preflight/);

  const allow = (handler) => (exchange) => {
    exchange.response.setHeader("access-control-allow-origin", "*");
    exchange.response.setHeader("access-control-allow-headers", "content-type, mcp-protocol-version");
    return handler(exchange);
  };
  const needsSession = allow(({ headers, send }) => (headers["mcp-session-id"] ? text("done") : send(400)));
  const hiding = await scripted(t, {
    OPTIONS: allow(({ send }) => send(204)),
    initialize: allow(withSession),
    "tools/call": needsSession,
  });
  assert.match(await callFrom(tab, hiding.url), /hiding its Mcp-Session-Id/);
});

test("a sign-in with no options survives the redirect and a reload, and two tabs refresh once", async () => {
  const server = await startLocalServer({ cors: true, skipConsent: true });
  after(() => server.close());
  const url = server.config.sandbox.exayard;
  const tokenRequests = async () =>
    (await server.sandbox.requests()).filter((it) => it.method === "POST" && it.url.endsWith("/token"))
      .length;
  const context = await browser.newContext();
  const tab = await open(context);

  await Promise.all([tab.waitForURL(/code=/), callFrom(tab, url, true).catch(() => "the page has left")]);
  const callback = tab.url();
  assert.match(await callFrom(tab, url, true), /harbor/);
  assert.equal(tab.url(), blank);
  await tab.goto(callback);
  assert.match(await callFrom(tab, url, true), /harbor/);
  assert.equal(await tokenRequests(), 1);

  const other = await open(context);
  // Many rounds, since a storage that lags behind its lock shows it only now and then.
  for (let round = 1; round <= 40; round++) {
    await server.sandbox.expireTokens();
    await server.sandbox.inject({ path: "/token", delayMs: 30 });
    for (const answer of await Promise.all([tab, other].map((each) => callFrom(each, url, true))))
      assert.match(answer, /harbor/);
    assert.equal(await tokenRequests(), 1 + round);
  }

  const isSignedInOnceDeleted = await tab.evaluate(async (url) => {
    const deleting = indexedDB.deleteDatabase("endue-client-oauth");
    await new Promise((resolve) => deleting.addEventListener("success", resolve));
    return (await import("/dist/web/oauth.js")).oauth().isSignedIn(url);
  }, url);
  assert.equal(isSignedInOnceDeleted, false);
});
