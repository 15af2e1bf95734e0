// The command line with its local server, and the Cloudflare Worker.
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
copyFileSync(join(root, "wrangler.jsonc"), join(root, "dist/wrangler.jsonc"));

/** @type {import("esbuild").BuildOptions} */
const common = {
  absWorkingDir: root,
  bundle: true,
  format: "esm",
  target: "es2022",
  // wasm-bindgen's glue names a snippet once for each function that it takes from it.
  logOverride: { "duplicate-object-key": "silent" },
};

await build({
  ...common,
  entryPoints: {
    cli: "js/cli/main.ts",
    "local-server": "js/cli/local-server.ts",
    "commands/worker": "js/cli/commands/worker.ts",
  },
  outdir: "dist",
  splitting: true,
  chunkNames: "cli-shared",
  platform: "node",
  alias: { "#load": "./js/cli/load-sandbox.ts" },
});

const chat = await build({
  ...common,
  entryPoints: ["js/chat/index.ts"],
  loader: { ".css": "text" },
  minify: true,
  write: false,
});

await build({
  ...common,
  entryPoints: ["js/worker/index.ts"],
  outfile: "dist/worker.js",
  external: ["./edge.wasm"],
  define: { CHAT_SCRIPT: JSON.stringify(chat.outputFiles[0]?.text) },
});
