// The relay behind Trunk's proxy, as `./dev run` has it. The page is an empty one, to spare a build of the app.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { trunkProxies } from "../../scripts/trunk-proxies.mjs";
import { startLocalServer } from "../support/local-server.mjs";
import { testRelayContract } from "./relay-contract.mjs";
import { statusOf, until, upstream } from "./support.mjs";

const server = await startLocalServer();
const folder = mkdtempSync(join(tmpdir(), "endue-trunk-"));
writeFileSync(join(folder, "index.html"), "<!doctype html><html><head></head><body></body></html>");
writeFileSync(join(folder, "Trunk.toml"), trunkProxies(server.url));

const vacated = await upstream({ after() {} });
vacated.close();
const { port } = new URL(vacated.url);
const flags = [
  "--address",
  "127.0.0.1",
  "--port",
  port,
  "--offline",
  "--skip-version-check",
  "--no-autoreload",
];
const trunk = spawn("trunk", ["serve", ...flags], {
  cwd: folder,
  env: { ...process.env, NO_COLOR: "true" },
  stdio: "ignore",
});
after(async () => {
  trunk.kill();
  await server.close();
  rmSync(folder, { recursive: true });
});
const origin = `http://localhost:${port}`;
await until(() => fetch(`${origin}/config.json`).catch(() => false));

testRelayContract(() => origin, { answersEarly: false });

test("a foreign Host is refused through Trunk's port too", async (t) => {
  const target = await upstream(t);
  for (const headers of [
    { host: "rebound.invalid" },
    { host: "rebound.invalid", "x-forwarded-host": `localhost:${port}` },
  ]) {
    assert.equal(await statusOf(`${origin}/relay`, { "relay-url": target.url, ...headers }), 403);
    assert.equal(await statusOf(`${origin}/config.json`, headers), 403);
  }
  assert.equal(target.seen.length, 0);
  assert.equal(await statusOf(`${origin}/relay`, { "relay-url": target.url }), 200);
});
