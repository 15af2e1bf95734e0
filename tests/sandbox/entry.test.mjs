// `endue-client/sandbox` as users' own tests use it: passed as `fetch`, with no set-up, in each kind of runtime.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { chromium } from "playwright-core";
import { upstream } from "../edge/support.mjs";

const dist = join(import.meta.dirname, "../../dist");

/** A module whose `scenario()` asks one agent and abandons another. `url` must never see a request. */
const script = (folder, url) => `
  import { Endue } from "${folder}/index.js";
  import { sandbox } from "${folder}/sandbox.js";

  async function scenario() {
    const fetch = sandbox();
    const endue = await Endue.connect({ url: "${url}/mcp", auth: { apiKey: "any-key" }, fetch });
    const [quick, slow] = (await endue.agents.list()).items;
    const { status } = await endue.agents.ask({ agent_id: quick.id, input: "Hello" });

    const controller = new AbortController();
    const held = endue.agents.ask({ agent_id: slow.id, input: "Wait" }, { signal: controller.signal });
    while ((await fetch.runs()).length < 2) await new Promise((resolve) => setTimeout(resolve));
    controller.abort("enough");
    return [status, await held.catch((reason) => reason)];
  }`;

function runtime(name, run) {
  test(`it works in ${name}, and nothing reaches the network`, async (t) => {
    const server = await upstream(t);
    assert.deepEqual(await run(t, server.url), ["completed", "enough"]);
    assert.deepEqual(server.seen, []);
  });
}

runtime("Node, which exits by itself", async (_, url) => {
  const source = `${script(`file://${dist}/node`, url)} console.log(JSON.stringify(await scenario()));`;
  // The abandoned reply would have been held for 50 s.
  const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", source], {
    timeout: 45_000,
  });
  return JSON.parse(stdout);
});

runtime("Chromium", async (t, url) => {
  const site = await upstream(t, async ({ url: path }, response) => {
    if (!/\.(js|wasm)$/.test(path)) {
      const page = `<script type="module">${script("/web", url)} globalThis.outcome = scenario();</script>`;
      return response.writeHead(200, { "content-type": "text/html" }).end(page);
    }
    response.writeHead(200, { "content-type": path.endsWith("js") ? "text/javascript" : "application/wasm" });
    response.end(await readFile(join(dist, path)));
  });
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(site.url);
  return page.evaluate(() => globalThis.outcome);
});

runtime("workerd", async (t, url) => {
  const contents = `${script("./workerd", url)} export default { fetch: async () => Response.json(await scenario()) };`;
  const files = ["workerd/index.js", "workerd/sandbox.js", "error.js", "base.wasm", "sandbox.wasm"];
  const modules = [
    { type: "ESModule", path: join(dist, "scenario.js"), contents },
    ...files.map((file) => ({
      type: file.endsWith("js") ? "ESModule" : "CompiledWasm",
      path: join(dist, file),
    })),
  ];
  const options = { modules, modulesRoot: dist, compatibilityDate: "2026-12-01", cf: false };
  const miniflare = new Miniflare(convertV4MiniflareOptions(options));
  t.after(() => miniflare.dispose());
  return (await fetch(await miniflare.ready)).json();
});
