// Stands for `#load` in the local server's bundle.
import { readFile } from "node:fs/promises";

let loaded: Promise<unknown> | undefined;

export function load(init: (options: { module_or_path: BufferSource }) => Promise<unknown>) {
  return (loaded ??= readFile(new URL("sandbox.wasm", import.meta.url)).then((bytes) =>
    init({ module_or_path: bytes }),
  ));
}
