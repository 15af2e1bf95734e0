import { resolve } from "node:path";
import { rustFlags } from "./wasm.mjs";

/**
 * The environment in which Trunk builds the app. `erase_components` makes Leptos compile several times
 * faster, and the compact SHA-2 is smaller. Changing a flag rebuilds every crate, so the app has a target
 * folder of its own.
 */
export function appBuildEnv() {
  const { NO_COLOR, ...env } = process.env;
  return {
    ...env,
    // Trunk reads this setting as a boolean and refuses the usual "1".
    ...(NO_COLOR && { NO_COLOR: "true" }),
    CARGO_TARGET_DIR: resolve(import.meta.dirname, "..", env.CARGO_TARGET_DIR ?? "target", "app"),
    ...rustFlags("--cfg", "erase_components", "--cfg", 'sha2_backend_soft="compact"'),
  };
}
