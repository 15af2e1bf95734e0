// The command line with its local server, and the Cloudflare Worker.
import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildWasm, root } from "../wasm.mjs";

await import("./sandbox.mjs");
buildWasm("endue-edge", { edge: "endue_edge" });
buildWasm("endue-binding", { commands: "commands" }, "--bin", "commands");

mkdirSync(join(root, "dist"), { recursive: true });
for (const name of ["edge", "sandbox", "commands"]) {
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

for (const chunk of readdirSync(join(root, "dist")).filter((name) => name.startsWith("cli-")))
  rmSync(join(root, "dist", chunk));
await build({
  ...common,
  entryPoints: {
    cli: "js/cli/main.ts",
    "local-server": "js/cli/local-server.ts",
  },
  outdir: "dist",
  splitting: true,
  chunkNames: "cli-[name]-[hash]",
  platform: "node",
  alias: { "#load": "./js/cli/load-sandbox.ts" },
  // The commands use the package as its users do, and Node finds it by its own name.
  external: ["endue-client"],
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
