// The fault that write ids exist for, in a real browser: Chromium resends a POST when a reused connection drops.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { test } from "node:test";
import { chromium } from "playwright-core";
import { startLocalServer } from "../support/local-server.mjs";
import { upstream } from "./support.mjs";

/** Passes connections on to `port`. After `dropNextReply()`, the next reply's connection drops in its place. */
async function unreliableLink(t, port) {
  let drops = false;
  const link = createServer((page) => {
    const server = connect(port, "127.0.0.1");
    page.pipe(server);
    server.on("data", (data) => (drops ? ((drops = false), page.destroy()) : page.write(data)));
    for (const socket of [page, server])
      socket.on("error", () => {}).on("close", () => [page.destroy(), server.destroy()]);
  });
  await once(link.listen(0, "127.0.0.1"), "listening");
  t.after(() => void link.close());
  return { url: `http://localhost:${link.address().port}`, dropNextReply: () => (drops = true) };
}

test("Chromium's own resend runs a write twice without an id, and once with one", async (t) => {
  const [server, target] = [await startLocalServer(), await upstream(t)];
  t.after(() => server.close());
  const link = await unreliableLink(t, new URL(server.url).port);
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.route("**/favicon.ico", (route) => route.abort());
  await page.goto(`${link.url}/config.json`);

  async function timesRun(headers) {
    await page.evaluate(async () => (await fetch("/config.json")).text());
    const before = target.seen.length;
    link.dropNextReply();
    const post = async (headers) => (await fetch("/relay", { method: "POST", body: "{}", headers })).text();
    assert.equal(await page.evaluate(post, { "relay-url": target.url, ...headers }), "ok");
    return target.seen.length - before;
  }
  assert.deepEqual([await timesRun({}), await timesRun({ "relay-write-id": "once" })], [2, 1]);
});
