import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync } from "node:zlib";

const APP = join(import.meta.dirname, "../../dist/app");
// What the app weighs, and a little for the difference between compilers. Lower it when the app shrinks.
const MAX_BROTLI_BYTES = 685_000;

test("the release app is no heavier than it has been", { skip: process.env.APP_PROFILE === "debug" }, () => {
  const files = readdirSync(APP, { recursive: true }).filter((name) => /\.(js|css|wasm)$/.test(name));
  assert.ok(files.some((name) => name.endsWith(".wasm")));
  const bytes = files.reduce(
    (sum, name) => sum + brotliCompressSync(readFileSync(join(APP, name))).length,
    0,
  );
  assert.ok(
    bytes <= MAX_BROTLI_BYTES,
    `It is ${bytes} bytes in brotli, and the limit is ${MAX_BROTLI_BYTES}.`,
  );
});
