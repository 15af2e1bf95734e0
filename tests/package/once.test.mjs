// A server runs a write and then resets the kept-alive connection. From the packed package, in every runtime,
// the write must run once and the error must say that its outcome is unknown.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { launch } from "../support/chromium.mjs";
import { installed } from "../support/installed.mjs";
import { resetting } from "../support/resetting.mjs";
import { QUIET, RUNTIMES, runInWorkerd } from "../support/runtimes.mjs";

const project = await installed();
const { folder, write, run } = project;
const browser = await launch();
const UNKNOWN = "network, outcome unknown";
const NOT_SENT = "network, not sent";

const PAY = `
  async function pay({ url, way, tool = "pay", times = 1, relay }) {
    const own = {
      "own fetch": (url, init) => fetch(url, init),
      "own fetch that reads the body": (url, init) => fetch(url, { ...init, body: JSON.stringify(JSON.parse(init.body)) }),
    };
    const options = { protocol: "2025-06-18", fetch: own[way], relay };
    let mcp = await connect(url, options);
    // Runtimes resend only on a connection that has been used, so each that is open gets used.
    for (let round = 0; round < 3; round++) await mcp.call("warm up");
    if (way === "resumed") mcp = await connect(url, { ...options, resume: mcp.snapshot() });
    const describe = (error) => error.code + (error.outcomeUnknown ? ", outcome unknown" : ", not sent");
    const calls = Array.from({ length: times }, () => mcp.call(tool).then(({ text }) => text, describe));
    return [...new Set(await Promise.all(calls))].join();
  }`;
const WAYS = ["after a handshake", "resumed", "own fetch"];

await write("blank.html", "<!doctype html>");
await write(
  "pay.js",
  `import { connect } from "./node_modules/endue-client/dist/web/index.js"; ${PAY}
  export { connect, pay };
  if (!globalThis.document) onmessage = async ({ data }) => postMessage(await pay(data));`,
);

async function payIn([command, ...flags], order) {
  await write(
    "pay.mjs",
    `import { connect } from "endue-client"; ${PAY} console.log(await pay(${JSON.stringify(order)}));`,
  );
  return (await run(command, [...flags, "pay.mjs"], QUIET)).stdout.trim();
}

async function openPage(t, site, script) {
  const context = await browser.newContext({ ignoreHTTPSErrors: true });
  t.after(() => context.close());
  if (script) await context.addInitScript(script);
  const tab = await context.newPage();
  await tab.goto(`${site.origin}/blank.html`);
  return tab;
}
const payInPage = (tab, order) => tab.evaluate(async (order) => (await import("/pay.js")).pay(order), order);

async function siteWithRelay(t, protocol, upstream) {
  const { relay } = await import(join(folder, "node_modules/endue-client/dist/node/relay.js"));
  return resetting(t, { protocol, folder, relay: relay({ upstreams: [upstream.url] }) });
}

async function assertOnceEachWay(t, pay, options) {
  for (const way of WAYS) {
    const server = await resetting(t, options);
    assert.deepEqual(
      [way, await pay({ url: server.url, way }, server), server.runs("pay")],
      [way, UNKNOWN, 1],
    );
  }
}

for (const [runtime, command] of Object.entries(RUNTIMES)) {
  test(runtime, (t) => assertOnceEachWay(t, (order) => payIn(command, order)));
}

test("workerd", async (t) => {
  const source = `import { connect } from "endue-client"; ${PAY}
    export default { fetch: async (request) => new Response(await pay(await request.json())) };`;
  const worker = await runInWorkerd(t, project, source);
  const pay = async (order) =>
    (await worker.fetch("http://edge/", { method: "POST", body: JSON.stringify(order) })).text();
  await assertOnceEachWay(t, pay);
});

test("Chromium over HTTP/2", (t) =>
  assertOnceEachWay(t, async (order, site) => payInPage(await openPage(t, site), order), {
    protocol: "h2",
    folder,
  }));

test("a Web Worker over HTTP/2", (t) => {
  const inWorker = (order) =>
    new Promise((resolve) => {
      const worker = new Worker("/pay.js", { type: "module" });
      worker.addEventListener("message", ({ data }) => resolve(data));
      worker.postMessage(order);
    });
  const pay = async (order, site) => (await openPage(t, site)).evaluate(inWorker, order);
  return assertOnceEachWay(t, pay, { protocol: "h2", folder });
});

test("Chromium over HTTP/1.1, through a relay whose connection to the server is reset", (t) =>
  assertOnceEachWay(t, async (order, server) =>
    payInPage(await openPage(t, await siteWithRelay(t, "http", server)), { ...order, relay: "/relay" }),
  ));

// Over HTTP/2 the resend is prevented, since it might reach another instance of the relay.
for (const [protocol, outcome] of Object.entries({ http: "paid", https: "paid", h2: UNKNOWN })) {
  test(`Chromium over ${protocol}, through a relay whose connection to the page is reset`, async (t) => {
    const server = await resetting(t, { beforeReset: () => site.reset() });
    const site = await siteWithRelay(t, protocol, server);
    const paid = await payInPage(await openPage(t, site), { url: server.url, relay: "/relay" });
    assert.deepEqual([paid, server.runs("pay")], [outcome, 1]);
  });
}

test("a page on HTTP/1.1 with no relay can still write", async (t) => {
  for (const protocol of ["http", "https"]) {
    for (const way of WAYS) {
      const site = await resetting(t, { protocol, folder });
      const paid = await payInPage(await openPage(t, site), { url: site.url, way, tool: "other" });
      assert.deepEqual([paid, site.runs("other")], ["paid", 1]);
    }
  }
});

test("a browser that takes a stream for text is given none", async (t) => {
  const site = await resetting(t, { protocol: "h2", folder });
  const tab = await openPage(t, site, () => {
    const asText = (init) =>
      init?.body instanceof ReadableStream ? { ...init, body: String(init.body) } : init;
    const [Native, send] = [Request, fetch];
    globalThis.Request = new Proxy(Native, { construct: (_, [url, init]) => new Native(url, asText(init)) });
    globalThis.bodies = [];
    globalThis.fetch = (url, init) => (globalThis.bodies.push(String(init?.body)), send(url, asText(init)));
  });
  assert.equal(await payInPage(tab, { url: site.url, tool: "other" }), "paid");
  assert.doesNotMatch(await tab.evaluate(() => globalThis.bodies.join()), /ReadableStream/);
});

test("a 401 to a streamed request still reaches a page as a 401", async (t) => {
  const site = await resetting(t, { protocol: "h2", folder, intercept: ({ tool }) => tool === "pay" && 401 });
  assert.equal(await payInPage(await openPage(t, site), { url: site.url }), "unauthorized, not sent");
  assert.equal(site.log.at(-1).isStreamed, true);
});

test("only Deno streams, and only its first request and its writes", async (t) => {
  for (const [runtime, command] of Object.entries(RUNTIMES)) {
    const server = await resetting(t);
    await payIn(command, { url: server.url, tool: "other" });
    const streamed = server.log.filter(({ isStreamed }) => isStreamed).map(({ method }) => method);
    assert.deepEqual([...new Set(streamed)], runtime === "Deno" ? ["initialize", "tools/call"] : []);
  }
});

test("a server or a fetch that takes no streams gets text", async (t) => {
  const cases = [
    ...[411, 400, 500].map((status) => [{ intercept: ({ isStreamed }) => isStreamed && status }, "resumed"]),
    [{ intercept: ({ isStreamed, tool }) => isStreamed && tool === "other" && 411 }, "after a handshake"],
    [{}, "own fetch that reads the body"],
  ];
  for (const [options, way] of cases) {
    const server = await resetting(t, options);
    const paid = await payIn(RUNTIMES.Deno, { url: server.url, way, tool: "other" });
    assert.deepEqual([paid, server.runs("other"), server.log.at(-1).isStreamed], ["paid", 1, false]);
  }
});

test("a passing fault does not turn streams off", async (t) => {
  for (const fault of ["reset", 503]) {
    const server = await resetting(t, { intercept: () => server.log.length === 1 && fault });
    const paid = await payIn(RUNTIMES.Deno, { url: server.url });
    assert.deepEqual([paid, server.runs("pay")], [UNKNOWN, 1], JSON.stringify(server.log));
  }
});

test("resumed writes share one ping, and are not sent if it fails", async (t) => {
  const server = await resetting(t);
  assert.equal(
    await payIn(RUNTIMES.Deno, { url: server.url, way: "resumed", tool: "other", times: 20 }),
    "paid",
  );
  assert.deepEqual(
    [server.log.filter(({ method }) => method === "ping").length, server.runs("other")],
    [1, 20],
  );

  const failing = await resetting(t, { intercept: ({ method }) => method === "ping" && "reset" });
  assert.deepEqual(
    [await payIn(RUNTIMES.Deno, { url: failing.url, way: "resumed" }), failing.runs("pay")],
    [NOT_SENT, 0],
  );
});

for (const relay of [undefined, "/relay"]) {
  test(`an offline page's write is surely not sent, ${relay ? "through" : "without"} a relay`, async (t) => {
    const server = await resetting(t, { folder });
    const tab = await openPage(t, relay ? await siteWithRelay(t, "http", server) : server);
    const mcp = await tab.evaluateHandle(
      async ([url, relay]) => (await import("/pay.js")).connect(url, { relay, protocol: "2025-06-18" }),
      [server.url, relay],
    );
    const attempt = (method) =>
      mcp.evaluate(
        (mcp, method) =>
          (method === "call" ? mcp.call("other") : mcp.tools()).then(
            ({ text }) => text,
            (error) => [error.code, error.outcomeUnknown, error.message.includes("offline")],
          ),
        method,
      );
    await tab.context().setOffline(true);
    assert.deepEqual(await attempt("call"), ["network", false, true]);
    assert.deepEqual(await attempt("tools"), ["network", false, true]);
    assert.equal(server.runs("other"), 0);

    // As with the Wi-Fi off and the server on localhost.
    await tab.context().setOffline(false);
    await tab.evaluate(() => void Object.defineProperty(navigator, "onLine", { value: false }));
    assert.deepEqual([await attempt("call"), server.runs("other")], ["paid", 1]);
  });
}
