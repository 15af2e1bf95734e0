// Turns Rust crates into wasm modules and their JavaScript glue, skipping what is already current.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "..");

/** These passes shrink the state machines of async functions. They are slow, so only one module gets them. */
const REBUILD_CONTROL_FLOW = ["--flatten", "--rereloop", "-Oz", "-Oz"];
const MOST_DOWNLOADED = "base";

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
 * @param {string[]} selection Cargo's flags, if only some of the crate's targets are wanted.
 */
export function buildWasm(crate, modules, ...selection) {
  const built = compile("--package", crate, ...selection);
  for (const [name, stem] of Object.entries(modules)) {
    bind(join(built, `${stem}.wasm`), join(root, "target/wasm", name));
  }
}

/**
 * The same for one of a crate's examples. It gives the folder.
 * @param {string} crate
 * @param {string} name
 */
export function buildExample(crate, name) {
  const folder = join(root, "target/wasm", name);
  bind(join(compile("--package", crate, "--example", name), `examples/${name}.wasm`), folder);
  return folder;
}

/**
 * Gives the folder to which Cargo wrote.
 * @param {string[]} selection
 */
function compile(...selection) {
  run("cargo", ["build", "--release", "--locked", "--target", "wasm32-unknown-unknown", ...selection], {
    ...process.env,
    ...rustFlags(),
  });
  return resolve(root, process.env.CARGO_TARGET_DIR ?? "target", "wasm32-unknown-unknown/release");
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
  const passes = ["-Oz", ...(basename(folder) === MOST_DOWNLOADED ? REBUILD_CONTROL_FLOW : [])];
  run("wasm-opt", [wasm, ...passes, "--strip-debug", "--strip-target-features", "-o", wasm]);
  writeFileSync(stamp, digest);
}
