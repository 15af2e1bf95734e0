// What it takes a client to arrive and start: bytes, CPU to the first result, and round trips.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { brotliCompressSync } from "node:zlib";
import { open as openOurs } from "./clients/ours.mjs";
import { CLIENTS, comparison, inRounds, row } from "./report.mjs";
import { startStandIn } from "./stand-in.mjs";
import { build, chromium, workerd } from "./tools.mjs";

const TOOL = "200-ascii-json";
const ROUNDS = 11;
const wasm = readFileSync(join(import.meta.dirname, "node_modules/endue-client/dist/base.wasm"));

async function bundle(contents, conditions) {
  const plugin = {
    name: "wasm",
    setup: (it) => it.onResolve({ filter: /\.wasm$/ }, () => ({ path: "./base.wasm", external: true })),
  };
  const settings = {
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
    logLevel: "error",
    // The project's own would resolve the package to its source.
    tsconfigRaw: "{}",
    conditions,
    plugins: [plugin],
  };
  return (await build({ ...settings, stdin: { contents, resolveDir: import.meta.dirname } })).outputFiles[0]
    .text;
}

/** The CPU time of every thread of these processes so far, in milliseconds. */
function cpuOf(pids) {
  const files = pids.flatMap((pid) => globSync(`/proc/${pid}/task/*/schedstat`));
  return files.reduce((total, file) => total + parseInt(readFileSync(file, "utf8")) / 1e6, 0);
}

async function inNode(name, url) {
  const script = `const before = process.cpuUsage();
    const { open } = await import("./clients/${name}.mjs");
    const { ok } = await (await open("${url}")).call("${TOOL}");
    const { user, system } = process.cpuUsage(before);
    console.log(ok && (user + system) / 1000);
    process.exit();`;
  const { stdout } = await promisify(execFile)("node", ["--input-type=module", "-e", script], {
    cwd: import.meta.dirname,
  });
  assert.ok(Number(stdout) > 0);
  return Number(stdout);
}

async function inChromium(browser, name, origin) {
  const context = await browser.newContext();
  const page = await context.newPage();
  await page.goto(`${origin}/blank`);
  await page.waitForTimeout(250);
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const renderers = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const script = `import("/web/${name}.js").then(({ open }) => open("${origin}/mcp")).then((client) => client.call("${TOOL}"))`;
  const session = await context.newCDPSession(page);
  const before = cpuOf(renderers);
  const { result } = await session.send("Runtime.evaluate", {
    expression: script,
    awaitPromise: true,
    returnByValue: true,
  });
  const used = cpuOf(renderers) - before;
  assert.ok(result.value.ok);
  await context.close();
  return used;
}

const workerSource = (name) =>
  name === "empty"
    ? "export default { fetch: () => Response.json(true) };"
    : `import { open } from "./clients/${name}.mjs";
       export default { async fetch(request) {
         const { url, resume } = await request.json();
         return Response.json(await open(url, { resume }).then((client) => client.call("${TOOL}")).then(({ ok }) => ok, String));
       } };`;

const workerConfig = (name) => `using Workerd = import "/workerd/workerd.capnp";
  const config :Workerd.Config = (
    services = [
      (name = "main", worker = (compatibilityDate = "2026-01-01", globalOutbound = "loopback", modules = [
        (name = "main.js", esModule = embed "${name}.js")${name === "ours" ? ', (name = "base.wasm", wasm = embed "base.wasm")' : ""}])),
      (name = "loopback", network = (allow = ["local"]))],
    sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")]);`;

/** Starts a Worker and asks it once: the process's whole CPU time, and how long the request took. */
async function inWorkerd(folder, name, question) {
  const child = spawn(workerd, ["serve", `${name}.capnp`, "--control-fd=3"], {
    cwd: folder,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
  });
  const { port } = JSON.parse((await once(child.stdio[3], "data"))[0]);
  const asked = performance.now();
  const response = await fetch(`http://127.0.0.1:${port}/`, {
    method: "POST",
    body: JSON.stringify(question),
  });
  const answer = await response.text();
  const figures = { wait: performance.now() - asked, cpu: cpuOf([child.pid]) };
  child.kill("SIGKILL");
  await once(child, "exit");
  assert.equal(answer, "true", name);
  return figures;
}

export async function measure() {
  const folder = mkdtempSync(join(tmpdir(), "endue-bench-"));
  const files = {
    "/blank": { type: "text/html", body: "<!doctype html>" },
    "/base.wasm": { type: "application/wasm", body: wasm },
  };
  const kilobytes = {};
  writeFileSync(join(folder, "base.wasm"), wasm);
  for (const name of [...Object.keys(CLIENTS), "empty"]) {
    writeFileSync(join(folder, `${name}.js`), await bundle(workerSource(name), ["workerd", "worker"]));
    writeFileSync(join(folder, `${name}.capnp`), workerConfig(name));
    if (name === "empty") continue;
    const body = await bundle(`export * from "./clients/${name}.mjs";`, []);
    files[`/web/${name}.js`] = { type: "text/javascript", body };
    kilobytes[name] = (name === "ours" ? [body, wasm] : [body]).reduce(
      (sum, part) => sum + brotliCompressSync(part).length / 1000,
      0,
    );
  }
  const { origin, close } = await startStandIn(files);
  const [url, slow] = [`${origin}/mcp`, `${origin}/slow`];
  const resume = (await openOurs(slow)).snapshot();

  const started = await inRounds(2 * ROUNDS, async (name) => (await inWorkerd(folder, name, { url })).cpu, [
    ...Object.keys(CLIENTS),
    "empty",
  ]);
  const overEmpty = started.map((round) =>
    Object.fromEntries(Object.entries(round).map(([name, cpu]) => [name, cpu - round.empty])),
  );
  const waits = (question) =>
    inRounds(ROUNDS, async (name) => (await inWorkerd(folder, name, question)).wait);
  const rows = [
    row("bundle, KB brotli", [kilobytes]),
    row("cold start over an empty Worker, CPU ms", overEmpty),
  ];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  rows.push(
    row(
      "cold start in Chromium, CPU ms",
      await inRounds(ROUNDS, (name) => inChromium(browser, name, origin)),
    ),
  );
  await browser.close();
  rows.push(
    row("cold start in Node, CPU ms", await inRounds(ROUNDS, (name) => inNode(name, url))),
    row("first result in workerd at 50 ms a round trip, ms", await waits({ url: slow })),
    row("the same with each client's handshake skipped, ms", await waits({ url: slow, resume })),
  );
  close();
  rmSync(folder, { recursive: true });
  return comparison(rows);
}
