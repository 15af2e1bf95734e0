// `./dev run`: Trunk serves and rebuilds the app, and passes the relay's routes to the local server.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { appBuildEnv } from "./app-env.mjs";
import { trunkProxies } from "./trunk-proxies.mjs";
import { root } from "./wasm.mjs";

console.error("==> Building the relay and the sandbox");
await import("./parts/edge.mjs");
/** @type {typeof import("../js/cli/local-server.ts")} */
const local = await import(pathToFileURL(join(root, "dist/local-server.js")).href);

/**
 * Trunk would report a busy port only after its first build. Returns the port, which for 0 is a free one.
 * @param {number} port
 */
async function claim(port) {
  const probe = createServer().listen(port, "127.0.0.1");
  await once(probe, "listening").catch((error) => Promise.reject(local.explainPortError(error, port)));
  const address = /** @type {import("node:net").AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return address.port;
}

/**
 * Trunk takes more than one proxy only from its settings file, and reads paths relative to that file.
 * @param {number} port
 * @param {string} backend
 */
function startTrunk(port, backend) {
  const config = join(root, `Trunk.${port}.toml`);
  writeFileSync(config, readFileSync(join(root, "Trunk.toml"), "utf8") + trunkProxies(backend));
  const flags = ["--config", config, "--address", "127.0.0.1", "--port", `${port}`, "--dist", "target/run"];
  // Trunk would list every name of this machine, and the relay answers to none but localhost.
  flags.push("--disable-address-lookup", "--skip-version-check");
  const trunk = spawn("trunk", ["serve", ...flags], { cwd: root, env: appBuildEnv(), stdio: "inherit" });
  process.once("exit", () => {
    trunk.kill();
    rmSync(config);
  });
  return trunk;
}

/** @param {number} port */
async function announce(port) {
  const isUp = () =>
    fetch(`http://127.0.0.1:${port}/`, { method: "HEAD" }).then(
      (response) => response.ok,
      () => false,
    );
  while (!(await isUp())) await sleep(500);
  console.log(`\nendue-client is at http://localhost:${port}\nPress Ctrl-C to stop.`);
}

try {
  const settings = local.readSettings(process.env);
  const port = await claim(settings.port);
  const server = await local.serveLocally({ ...settings, port: 0 });
  console.error("==> Building the app (a few minutes the first time)");
  const trunk = startTrunk(port, server.url);
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => trunk.kill("SIGINT"));
  trunk.once("exit", (code) => process.exit(code ?? 0));
  await announce(port);
} catch (error) {
  if (!(error instanceof local.UsageError)) throw error;
  console.error(`error: ${error.message}`);
  process.exit(2);
}
