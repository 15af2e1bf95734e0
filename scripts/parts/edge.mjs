// The command line and the local server behind it.
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildWasm, root } from "../wasm.mjs";

await import("./sandbox.mjs");
buildWasm("endue-edge", { edge: "endue_edge" });

mkdirSync(join(root, "dist"), { recursive: true });
for (const name of ["edge", "sandbox"]) {
  copyFileSync(join(root, `target/wasm/${name}/index_bg.wasm`), join(root, `dist/${name}.wasm`));
}

await build({
  absWorkingDir: root,
  entryPoints: ["crates/edge/js/cli.ts", "crates/edge/js/local-server.ts"],
  outdir: "dist",
  bundle: true,
  splitting: true,
  chunkNames: "cli-[hash]",
  format: "esm",
  platform: "node",
  target: "node20",
  alias: { "#load": "./crates/edge/js/load-sandbox.ts" },
});
