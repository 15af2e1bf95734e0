// Loads a module from disk. The build puts each module's file name in the URL.
import type { Instantiate } from "./web.ts";

let module: WebAssembly.Module | undefined;

export function load(instantiate: Instantiate): void {
  // Importing node:fs would load its promise API too, which takes longer than all the rest.
  const { readFileSync } = process.getBuiltinModule("node:fs");
  module ??= new WebAssembly.Module(readFileSync(new URL("../MODULE.wasm", import.meta.url)));
  instantiate({ module });
}
