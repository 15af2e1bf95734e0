// What Wrangler puts in the place of this import.
declare module "*/edge.wasm" {
  const module: WebAssembly.Module;
  export default module;
}
