// The sandbox's wasm module. The library part publishes it, and the edge part serves it over HTTP.
import { buildWasm } from "../wasm.mjs";

buildWasm("endue-sandbox", { sandbox: "endue_sandbox" });
