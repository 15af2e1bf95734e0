import { globSync } from "node:fs";
import { join } from "node:path";
import { unstable_startWorker as startWorker } from "wrangler";

/** Their packages' install scripts do not run here, so the binaries are found where npm put them. */
const binaryOf = (pattern) => globSync(join(import.meta.dirname, "../node_modules", pattern)).sort()[0];

/** The command that runs a script, for each runtime. */
export const RUNTIMES = {
  "Node 20.19": [process.env.OLDEST_NODE],
  [`Node ${process.versions.node}`]: ["node"],
  Bun: [binaryOf("@oven/bun-*/bin/bun")],
  Deno: [binaryOf("@deno/*/deno"), "run", "--allow-read", "--allow-net=localhost,127.0.0.1"],
};
export const QUIET = { DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" };

/** Has wrangler bundle `source` in a project and run it in workerd, until the test ends. */
export async function runInWorkerd(t, { folder, write }, source) {
  await write("edge.js", source);
  await write(
    "wrangler.json",
    JSON.stringify({ name: "edge", main: "edge.js", compatibility_date: "2026-01-01" }),
  );
  const worker = await startWorker({
    config: join(folder, "wrangler.json"),
    dev: { server: { port: 0 }, inspector: false, logLevel: "error", watch: false },
  });
  t.after(() => worker.dispose());
  return worker;
}
