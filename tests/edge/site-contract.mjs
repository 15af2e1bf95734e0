// How the built app is served, wherever that is.
import assert from "node:assert/strict";
import { test } from "node:test";

/** `start(t)` gives the origin of a server of the app. */
export function testSiteContract(start) {
  test("the app is served with a strict policy and the right caching", async (t) => {
    const origin = await start(t);
    const page = await fetch(origin);
    const html = await page.text();
    assert.match(
      page.headers.get("content-security-policy"),
      /^script-src 'self' 'wasm-unsafe-eval';.*ancestors 'none'/,
    );
    assert.equal(page.headers.get("cache-control"), "no-cache");

    const wasm = await fetch(origin + /(\/[\w-]+\.wasm)/.exec(html)[1], { method: "HEAD" });
    assert.equal(wasm.headers.get("content-type"), "application/wasm");
    assert.match(wasm.headers.get("cache-control"), /immutable/);
    const frame = await fetch(`${origin}/frame.html`);
    assert.deepEqual(
      [frame.status, frame.headers.get("content-security-policy")],
      [200, "frame-ancestors 'self'"],
    );

    assert.equal(
      await (await fetch(`${origin}/agents/1`, { headers: { accept: "text/html" } })).text(),
      html,
    );
    for (const path of ["/gone-0123456789abcdef.js", "/..%2Fcli.js"]) {
      const missing = await fetch(origin + path);
      assert.deepEqual([missing.status, missing.headers.get("cache-control")], [404, "no-cache"]);
    }
  });
}
