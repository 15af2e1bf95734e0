// Builds the app into dist/app/. APP_PROFILE=debug gives a build that is quicker to make and slower to run.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { appBuildEnv } from "../app-env.mjs";
import { root } from "../wasm.mjs";

const SOURCES = [
  "Cargo.lock",
  "Cargo.toml",
  "Trunk.toml",
  "index.html",
  "scripts/parts/app.mjs",
  "web",
  "crates/core",
  "crates/fetch",
  "crates/markdown",
];

const env = appBuildEnv();
const flags = process.env.APP_PROFILE === "debug" ? [] : ["--release"];
const folder = join(root, "dist/app");
const page = join(folder, "index.html");
const stamp = join(env.CARGO_TARGET_DIR, "built.sha256");

/**
 * @param {string} path
 * @returns {string[]}
 */
function filesAt(path) {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path).flatMap((name) => filesAt(join(path, name)));
}

/** @param {string[]} files */
function digest(files) {
  const hash = createHash("sha256").update([...flags, env.CARGO_ENCODED_RUSTFLAGS].join(" "));
  for (const file of files) hash.update(file).update(readFileSync(file));
  return hash.digest("hex");
}

/** Trunk's minifier cannot parse the glue, and leaves each of its snippets a request of its own. */
function minify() {
  const entryPoints = ["endue-web-*.js", "*.css"].map((pattern) => join(folder, pattern));
  buildSync({
    entryPoints,
    outdir: folder,
    allowOverwrite: true,
    bundle: true,
    minify: true,
    format: "esm",
    logLevel: "error",
  });
  rmSync(join(folder, "snippets"), { recursive: true });
}

// Trunk runs wasm-bindgen and wasm-opt even when Cargo had nothing to do. The built page is in the stamp
// because `trunk serve` may have written another since.
const sources = digest(SOURCES.flatMap((path) => filesAt(join(root, path))));
const current = () => `${sources} ${digest([page])}`;

if (!existsSync(page) || !existsSync(stamp) || readFileSync(stamp, "utf8") !== current()) {
  mkdirSync(join(root, "dist"), { recursive: true });
  execFileSync("trunk", ["build", "--locked", ...flags], { cwd: root, env, stdio: ["ignore", 2, 2] });
  minify();
  writeFileSync(stamp, current());
}
