declare module "*/MODULE.wasm" {
  const module: WebAssembly.Module;
  export default module;
}

declare module "*/MODULE.base64" {
  const base64: string;
  export default base64;
}
