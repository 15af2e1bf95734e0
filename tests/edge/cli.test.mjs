// The command line, as installed from the packed package.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { installed, root } from "../support/installed.mjs";
import { upstream } from "./support.mjs";

const project = await installed();
const cli = join(project.folder, "node_modules/.bin/endue-client");
const run = (args, options) => promisify(execFile)(process.execPath, args, options);

async function environment(t, more) {
  const { url } = await upstream(t);
  return { ...process.env, ENDUE_URL: `${url}/endue`, EXAYARD_URL: `${url}/exayard`, ...more };
}

function scratch(t) {
  const folder = mkdtempSync(join(tmpdir(), "endue-cli-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("it serves the app and its settings, refuses a busy port, and ends on Ctrl-C", async (t) => {
  const env = await environment(t, { PORT: "0" });
  // In a process group of its own, since a terminal signals the whole group.
  const server = spawn("npx", ["--no-install", "endue-client"], { env, cwd: project.folder, detached: true });
  const pressCtrlC = () => process.kill(-server.pid, "SIGINT");
  t.after(() => server.exitCode !== null || server.signalCode || pressCtrlC());
  const url = new URL(/http:\S+/.exec(await once(server.stdout, "data"))[0]);
  assert.match(await (await fetch(url)).text(), /<title>/);
  const config = await (await fetch(new URL("config.json", url))).json();
  assert.deepEqual([config.endue, config.sandbox.api_key], [env.ENDUE_URL, "sk_sandbox"]);
  const headers = { "relay-url": config.sandbox.endue };
  assert.equal((await fetch(new URL("relay", url), { method: "POST", body: "{}", headers })).status, 401);

  await assert.rejects(run([cli, "--port", url.port], { env }), { code: 2, stderr: /Port \d+ is in use/ });
  pressCtrlC();
  await once(server, "close");
  await assert.rejects(fetch(url));
  await assert.rejects(fetch(config.sandbox.endue));
});

test("it explains itself and its mistakes", async (t) => {
  const env = await environment(t);
  assert.match((await run([cli, "--help"], { env })).stdout, /--port/);
  for (const [args, more, stderr] of [
    [["--port", "eighty"], {}, /--port must be a number/],
    [[], { PORT: "70000" }, /PORT must be a number/],
    [[], { PORT: "0", ENDUE_URL: "nowhere" }, /ENDUE_URL must be/],
    [["doctor"], { ENDUE_API_KEY: "key", ENDUE_URL: "nowhere" }, /ENDUE_URL must be/],
    [["--prot", "1"], {}, /--prot/],
    [["serv"], {}, /no command "serv"/],
    [["worker"], {}, /Name one folder/],
    [["types"], {}, /Usage: endue-client types URL/],
    [["doctor"], { ENDUE_API_KEY: "" }, /Usage: ENDUE_API_KEY=/],
  ]) {
    await assert.rejects(run([cli, ...args], { env: { ...env, ...more } }), { code: 2, stderr });
  }
});

test("it writes a Worker that passes wrangler deploy --dry-run, and upgrades it without losing settings", async (t) => {
  const folder = join(scratch(t), "my worker");
  await run([cli, "worker", folder]);
  appendFileSync(join(folder, "wrangler.jsonc"), "// mine\n");
  await run([cli, "worker", folder]);
  assert.match(readFileSync(join(folder, "wrangler.jsonc"), "utf8"), /\/\/ mine/);

  const wrangler = join(root, "tests/node_modules/wrangler/bin/wrangler.js");
  const env = {
    ...process.env,
    WRANGLER_SEND_METRICS: "false",
    WRANGLER_HIDE_BANNER: "true",
    WRANGLER_LOG_PATH: folder,
  };
  const { stdout, stderr } = await run([wrangler, "deploy", "--dry-run"], { cwd: folder, env });
  assert.match(stdout, /env\.DESK[^]*env\.ASSETS[^]*--dry-run: exiting now/);
  assert.doesNotMatch(stderr, /\[WARNING\](?!.*[Pp]roxy)/);
});

test("it does not write a Worker over another project", async (t) => {
  const folder = scratch(t);
  mkdirSync(join(folder, "dist"));
  await assert.rejects(run([cli, "worker", folder]), { code: 2, stderr: /holds another project/ });
});
