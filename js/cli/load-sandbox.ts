// Stands for `#load` in the local server's bundle.
import { readFile } from "node:fs/promises";

export async function load(instantiate: (options: { module: BufferSource }) => unknown) {
  instantiate({ module: await readFile(new URL("sandbox.wasm", import.meta.url)) });
}
