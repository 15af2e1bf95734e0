// The built Worker in real workerd, configured by the project's own wrangler.jsonc.
import { mkdtempSync, rmSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions as readWrangler } from "wrangler";
import { startLocalServer } from "../support/local-server.mjs";

const root = join(import.meta.dirname, "../..");
const { workerOptions } = readWrangler(join(root, "wrangler.jsonc"));

export const SITE = "https://site.example";
export const agentId = (digit) => `ag_01K5ANDB0X000000000000000${digit}`;

/** Settings for a gateway to three of the sandbox's agents. */
export const GATEWAY = {
  ENDUE_API_KEY: "sk_sandbox",
  GATEWAY_AGENTS: `quick=${agentId(1)}, slow=${agentId(2)}, careful=${agentId(3)}`,
  GATEWAY_ORIGINS: SITE,
};

/**
 * Starts a sandbox and a Worker that has it in place of both live services. `settings` may be a function of the
 * sandbox's keys. `restart` ends workerd without warning, and starts it again on the same storage and port.
 */
export async function startWorker(t, settings, sandboxOptions) {
  const local = await startLocalServer(sandboxOptions);
  const storage = mkdtempSync(join(tmpdir(), "endue-worker-"));
  const { endue, exayard } = local.config.sandbox;
  const given = typeof settings === "function" ? settings(local.config.sandbox) : settings;
  const logs = [];
  let miniflare;

  async function start(changes, port = 0) {
    const files = [
      "tests/edge/inspectable-worker.mjs",
      "tests/edge/worker-clock.mjs",
      "dist/worker.js",
      "dist/edge.wasm",
    ];
    const options = {
      ...workerOptions,
      name: "endue-client",
      modulesRoot: root,
      modules: files.map((file) => ({
        type: file.endsWith("wasm") ? "CompiledWasm" : "ESModule",
        path: join(root, file),
      })),
      bindings: { ENDUE_URL: endue, EXAYARD_URL: exayard, ...given, ...changes },
      host: "127.0.0.1",
      port,
      unsafeDirectSockets: [{ host: "127.0.0.1" }],
      cf: false,
      resourcePersistencePath: storage,
      handleStructuredLogs: ({ message }) => logs.push(message),
    };
    miniflare = new Miniflare(convertV4MiniflareOptions(options));
    return miniflare.ready;
  }
  t.after(async () => {
    await miniflare.dispose();
    await local.close();
    rmSync(storage, { recursive: true });
  });

  const { origin, port } = await start();
  const inspect = async (order) =>
    (await fetch(`${origin}/inspect`, { method: "POST", body: JSON.stringify(order) })).json();
  return {
    url: origin,
    /** Past Miniflare's own front, which hides from the Worker that a page has left. */
    directUrl: async () => (await miniflare.unsafeGetDirectURL()).origin,
    sandbox: local.sandbox,
    keys: local.config.sandbox,
    logs,
    dispatch: (url) => miniflare.dispatchFetch(url),
    cron: async () => (await (await miniflare.getWorker()).scheduled()).outcome,
    async restart(changes) {
      await miniflare.dispose();
      await start(changes, Number(port));
    },
    /** Writes `entries` into a Durable Object's storage, optionally runs its alarm, and gives all that it holds. */
    async storage(binding, name, entries = {}, alarm = false) {
      return inspect({ binding, name, entries, alarm });
    },
    /** Every file of the Worker's storage, as one string. */
    async storedBytes() {
      const files = (await readdir(storage, { recursive: true, withFileTypes: true })).filter((it) =>
        it.isFile(),
      );
      return (await Promise.all(files.map((it) => readFile(join(it.parentPath, it.name), "latin1")))).join();
    },
    /** Moves the Worker's clock from inside the object whose timers are to fire. Gives `{untilAlarm}`. */
    advance: (binding, name, ms) => inspect({ binding, name, ms }),
  };
}
