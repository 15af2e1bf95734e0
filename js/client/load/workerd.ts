// workerd compiles wasm only when it is imported. Nothing here waits, so no promise is shared by requests.
import module from "../MODULE.wasm";
import type { Instantiate } from "./web.ts";

export function load(instantiate: Instantiate): void {
  instantiate({ module });
}
