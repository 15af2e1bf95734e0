// Carries a module's bytes in the script, for bundlers that copy no assets.
import base64 from "../MODULE.base64";
import type { Instantiate } from "./web.ts";

let module: WebAssembly.Module | undefined;

export function load(instantiate: Instantiate): void {
  module ??= new WebAssembly.Module(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
  instantiate({ module });
}
