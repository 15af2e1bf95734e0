import assert from "node:assert/strict";
import { cp, readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { brotliCompressSync } from "node:zlib";
import { installed, root, tarball } from "../support/installed.mjs";
import { startLocalServer } from "../support/local-server.mjs";

/** What the bundle weighs, and about 1% for the difference between compilers. */
const MOST_BROTLI_BYTES = 87_500;

const server = await startLocalServer({ exayardTools: 124 });
after(() => server.close());
const { folder, write, run } = await installed();
const home = join(folder, "node_modules/endue-client");
const endueClient = (args, env) => run("npx", ["--no-install", "endue-client", ...args], env);

test("an API-key user's bundle, JS and wasm, stays within its budget", async (t) => {
  await write("entry.js", 'export * from "endue-client";');
  const { stdout: script } = await run("esbuild", ["entry.js", "--bundle", "--minify", "--format=esm"]);
  const modules = [...new Set(script.match(/\w+\.wasm(?=")/g))];
  assert.deepEqual(modules, ["base.wasm"]);
  const size =
    brotliCompressSync(script).length +
    brotliCompressSync(await readFile(join(home, "dist/base.wasm"))).length;
  t.diagnostic(`${size} bytes`);
  assert.ok(size <= MOST_BROTLI_BYTES, `${size} bytes`);
});

test("publint and attw find nothing, and nothing else gets installed", async () => {
  await run("publint", ["run", tarball, "--strict"]);
  await run("attw", [tarball]);
  assert.deepEqual(
    (await readdir(join(folder, "node_modules"))).filter((name) => !name.startsWith(".")),
    ["endue-client"],
  );
});

test("the types have no any", async () => {
  const files = (await readdir(join(home, "dist/types"), { recursive: true })).filter((name) =>
    name.endsWith(".d.ts"),
  );
  assert.ok(files.length > 10);
  for (const file of files) {
    const code = (await readFile(join(home, "dist/types", file), "utf8")).replace(
      /\/\*[^]*?\*\/|\/\/.*/g,
      "",
    );
    assert.doesNotMatch(code, /\bany\b/, file);
  }
});

test("right calls compile and wrong ones do not, with types generated for a server too", async () => {
  await endueClient(["types", server.config.sandbox.exayard, "--out", "exayard-tools.ts"], {
    MCP_API_KEY: "exa_live_sandbox",
  });
  await cp(join(import.meta.dirname, "usage.ts"), join(folder, "usage.ts"));
  const flags = [
    "--strict",
    "--noEmit",
    "--exactOptionalPropertyTypes",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  await run("tsc", [...flags, "usage.ts"]).catch((error) => assert.fail(error.stdout));
  await assert.rejects(endueClient(["types", server.config.sandbox.exayard]), /MCP_API_KEY/);
});

test("doctor only reads, reports what differs, and shows no secret or content", async () => {
  const env = { ENDUE_URL: server.config.sandbox.endue, ENDUE_API_KEY: "sk_sandbox" };
  const { stdout: healthy } = await endueClient(["doctor"], env);
  assert.match(healthy, /ok +get_agent/);
  await server.sandbox.configure({ renamedFields: true, today: true });
  const { code, stdout } = await endueClient(["doctor"], env).catch((error) => error);
  assert.equal(code, 1);
  assert.match(stdout, /get_agent\.model is missing[^]*DID sign-in gives a challenge: no/);
  assert.doesNotMatch(healthy + stdout, /sk_sandbox|ag_01|Concierge/);
  assert.deepEqual(await server.sandbox.runs(), []);
});

test("no shipped file names the machine that built it", async () => {
  for (const entry of await readdir(home, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const content = await readFile(join(entry.parentPath, entry.name), "latin1");
    assert.ok(!content.includes(`${root}/`) && !content.includes("/.cargo/registry/"), entry.name);
  }
});
