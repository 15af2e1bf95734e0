// `npx endue-client worker FOLDER`: a folder from which Wrangler deploys the Worker, with no Rust on the machine.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../settings.ts";

const BUILT = ["worker.js", "edge.wasm", "app"];
const SETTINGS = "wrangler.jsonc";
const HELP = `Usage: endue-client worker FOLDER

Writes a Cloudflare Worker into FOLDER. Run it again to update the code; your ${SETTINGS} is kept.`;

export function main(args: string[]) {
  const options = { help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return console.log(HELP);
  const [folder, ...extra] = positionals;
  if (!folder || extra.length > 0) throw new UsageError("Name one folder: endue-client worker FOLDER");

  const isUpgrade = existsSync(join(folder, SETTINGS)) && existsSync(join(folder, "dist/edge.wasm"));
  if (!isUpgrade && [SETTINGS, "dist"].some((name) => existsSync(join(folder, name)))) {
    throw new UsageError(`${folder} holds another project. Name a new folder.`);
  }
  const packaged = (name: string) => new URL(name, import.meta.url);
  rmSync(join(folder, "dist/app"), { recursive: true, force: true });
  for (const name of BUILT) cpSync(packaged(name), join(folder, "dist", name), { recursive: true });
  if (!isUpgrade) cpSync(packaged(SETTINGS), join(folder, SETTINGS));

  console.log(isUpgrade ? `Updated the code in ${folder}, and kept your ${SETTINGS}.` : `Wrote ${folder}.`);
  console.log(`Its settings are in ${SETTINGS}. Deploy from that folder with: npx wrangler deploy`);
}
