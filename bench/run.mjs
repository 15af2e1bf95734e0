// Installs the packed package beside its peers, and prints each part's table. Arguments choose parts.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";

const PARTS = {
  cold: "Arriving and starting",
  warm: "CPU per call, warm, in Node",
  features: "Other features, in Node",
  edge: "The relay and the gateway",
  app: "The app",
};

const home = join(import.meta.dirname, "node_modules/endue-client");
rmSync(home, { recursive: true, force: true });
mkdirSync(home);
execFileSync("tar", [
  "-xzf",
  join(import.meta.dirname, "../target/npm/endue-client.tgz"),
  "--strip-components=1",
  "-C",
  home,
]);

for (const part of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS)) {
  const { measure } = await import(`./${part}.mjs`);
  console.log(`\n### ${PARTS[part]}\n\n${await measure()}`);
}
// Some peers keep a timer alive.
process.exit();
