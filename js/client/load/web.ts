// Loads a module from beside the script. The build puts each module's file name in the URL.

/** wasm-bindgen's `initSync`, which does nothing the second time. */
export type Instantiate = (options: { module: WebAssembly.Module }) => unknown;

let compiling: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("../MODULE.wasm", import.meta.url));
  if (!response.ok) throw new Error(`HTTP ${response.status} for ${response.url}`);
  // Functions are compiled on first use, so this only validates, which is less work than a thread.
  return new WebAssembly.Module(await response.arrayBuffer());
}

export async function load(instantiate: Instantiate): Promise<void> {
  try {
    instantiate({ module: await (compiling ??= compile()) });
  } catch (error) {
    compiling = undefined;
    throw error;
  }
}
