// The last commit, installed from its git URL. It shares the checkout's tools and compiled dependencies.
import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { endueToolNames } from "../support/endue-tools.mjs";
import { project, root } from "../support/installed.mjs";

const repository = pathToFileURL(root).href;
const env = {
  ENDUE_TOOLS_DIR: process.env.ENDUE_TOOLS_DIR ?? join(root, ".tools"),
  CARGO_TARGET_DIR: join(root, "target"),
};

test("npm installs it", async () => {
  const { run, write } = await project();
  await run("npm", ["install", "--no-audit", "--no-fund", `git+${repository}`], env);
  await write(
    "ask.js",
    `import { Endue } from "endue-client";
    import { sandbox } from "endue-client/sandbox";
    const endue = await Endue.connect({ url: "https://endue.example/mcp", auth: { apiKey: "key" }, fetch: sandbox() });
    const { items } = await endue.agents.list();
    console.log((await endue.agents.ask({ agent_id: items[0].id, input: "From git" })).output_text);`,
  );
  assert.match((await run("node", ["ask.js"])).stdout, /From git/);
});

test("Cargo depends on the core", async () => {
  const { folder, run, write } = await project();
  await mkdir(join(folder, "src"));
  await write(
    "Cargo.toml",
    `[package]\nname = "user"\nedition = "2024"\n[dependencies]\nendue-core = { git = "${repository}" }\n[profile.dev]\ndebug = false\n`,
  );
  await write("src/main.rs", 'fn main() { println!("{}", endue_core::endue::tools::ALL.len()); }');
  assert.equal((await run("cargo", ["run", "--quiet"], env)).stdout, `${endueToolNames.length}\n`);
});
