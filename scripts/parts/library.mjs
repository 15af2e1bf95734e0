// The package's entries: each in a flavour for each way of loading wasm, and their types.
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { buildWasm, root, run } from "../wasm.mjs";

const ENTRIES = {
  index: { source: "js/client/index.ts", module: "base" },
  identity: { source: "js/client/identity.ts", module: "identity" },
  oauth: { source: "js/client/oauth.ts", module: "oauth" },
  relay: { source: "js/client/relay.ts", module: "relay" },
  sandbox: { source: "js/sandbox/index.ts", module: "sandbox" },
};
const FLAVOURS = ["web", "node", "workerd", "inline"];
const dist = join(root, "dist");

/**
 * Points a loader at one module, and leaves out what all entries must share.
 * @param {string} module
 * @returns {import("esbuild").Plugin}
 */
const linkTo = (module) => ({
  name: "link",
  setup(bundler) {
    bundler.onLoad({ filter: /[\\/]load[\\/]\w+\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, "utf8").replaceAll("MODULE", module),
      loader: "ts",
    }));
    bundler.onResolve({ filter: /\.base64$/ }, () => ({ path: join(dist, `${module}.wasm`) }));
    bundler.onResolve({ filter: /\.wasm$/ }, ({ path }) => ({ path, external: true }));
    bundler.onResolve({ filter: /\/error\.ts$/ }, ({ kind }) =>
      kind === "entry-point" ? undefined : { path: "../error.js", external: true },
    );
  },
});

/**
 * @param {string} source
 * @param {string} output
 * @param {string} module
 * @param {string} flavour
 */
async function bundle(source, output, module, flavour) {
  await build({
    absWorkingDir: root,
    entryPoints: [`./${source}`],
    outfile: join(dist, output),
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    external: ["node:*"],
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 200,
    // wasm-bindgen names a snippet once for each function that it imports.
    logOverride: { "duplicate-object-key": "silent" },
    loader: { ".wasm": "base64" },
    alias: { "#load": `./js/client/load/${flavour}.ts` },
    plugins: [linkTo(module)],
  });
}

/** Declarations, once as ES modules and once as CommonJS. */
function declare() {
  const types = join(dist, "types");
  rmSync(types, { recursive: true, force: true });
  run("tsc", ["--project", "js/tsconfig.json"]);
  // The declarations of what only runs, and that no public type refers to.
  for (const name of [
    "wasm-connection.d.ts",
    "oauth-storage.d.ts",
    "runner.d.ts",
    "per-server.d.ts",
    "load",
  ]) {
    rmSync(join(types, "esm/client", name), { recursive: true });
  }
  for (const file of readdirSync(join(types, "esm"), { recursive: true, encoding: "utf8" })) {
    const path = join(types, "esm", file);
    if (file.endsWith(".d.ts")) writeFileSync(path, readFileSync(path, "utf8").replaceAll('.ts";', '.js";'));
  }
  cpSync(join(types, "esm"), join(types, "cjs"), { recursive: true });
  writeFileSync(join(types, "cjs/package.json"), '{ "type": "commonjs" }\n');
}

await import("./sandbox.mjs");
buildWasm("endue-binding", {
  base: "base",
  identity: "identity",
  oauth: "oauth",
  relay: "relay",
});

mkdirSync(dist, { recursive: true });
for (const module of ["base", "identity", "oauth", "relay", "sandbox"]) {
  copyFileSync(join(root, `target/wasm/${module}/index_bg.wasm`), join(dist, `${module}.wasm`));
}
await bundle("js/client/error.ts", "error.js", "base", "web");
for (const [name, { source, module }] of Object.entries(ENTRIES)) {
  for (const flavour of FLAVOURS) await bundle(source, `${flavour}/${name}.js`, module, flavour);
  for (const flavour of ["node", "inline"]) {
    writeFileSync(join(dist, `${flavour}/${name}.cjs`), `module.exports = require("./${name}.js");\n`);
  }
}
declare();
