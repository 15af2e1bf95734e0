// What scripts/parts/edge.mjs and Wrangler put in the place of these imports.
declare module "*/edge.wasm" {
  const module: WebAssembly.Module;
  export default module;
}

declare module "*/chat.css" {
  const source: string;
  export default source;
}
