// Turns Rust crates into wasm modules and their JavaScript glue, skipping what is already current.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..");

/**
 * Runs a tool from the project's root. Its output goes to stderr, which leaves stdout to npm.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(command, args, env) {
  execFileSync(command, args, { cwd: root, env, stdio: ["ignore", 2, 2] });
}

/**
 * The setting that gives rustc `flags`, and keeps the builder's home folder out of what is shipped.
 * @param {string[]} flags
 */
export function rustFlags(...flags) {
  const registry = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "registry/src");
  const own = process.env.RUSTFLAGS?.split(" ").filter(Boolean) ?? [];
  return {
    CARGO_ENCODED_RUSTFLAGS: [...own, ...flags, `--remap-path-prefix=${registry}=crates`].join("\x1f"),
  };
}

/**
 * Writes `index.js`, `index.d.ts` and `index_bg.wasm` to `target/wasm/<name>/` for each module.
 * @param {string} crate
 * @param {Record<string, string>} modules Each module's name, with the stem of the file that Cargo writes.
 */
export function buildWasm(crate, modules) {
  run("cargo", ["build", "--release", "--locked", "--target", "wasm32-unknown-unknown", "--package", crate], {
    ...process.env,
    ...rustFlags(),
  });
  const built = resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "wasm32-unknown-unknown/release");
  for (const [name, stem] of Object.entries(modules)) {
    bind(join(built, `${stem}.wasm`), join(root, "target/wasm", name));
  }
}

/**
 * @param {string} input
 * @param {string} folder
 */
function bind(input, folder) {
  const stamp = join(folder, "source.sha256");
  const digest = createHash("sha256")
    .update(readFileSync(input))
    .update(readFileSync(import.meta.filename))
    .digest("hex");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === digest) return;

  rmSync(folder, { recursive: true, force: true });
  const flags = ["--target", "web", "--omit-default-module-path", "--remove-producers-section"];
  run("wasm-bindgen", [input, ...flags, "--out-dir", folder, "--out-name", "index"]);
  const wasm = join(folder, "index_bg.wasm");
  run("wasm-opt", [wasm, "-Oz", "--strip-debug", "--strip-target-features", "-o", wasm]);
  writeFileSync(stamp, digest);
}
