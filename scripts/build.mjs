// Builds the named parts of the npm package into dist/, or all of them. Each file in parts/ is one part.
import { readdirSync } from "node:fs";

const known = readdirSync(new URL("parts", import.meta.url)).map((file) => file.replace(/\.mjs$/, ""));
const wanted = process.argv.length > 2 ? process.argv.slice(2) : known;

for (const part of wanted) {
  if (!known.includes(part))
    throw new Error(`There is no part "${part}". The parts are: ${known.join(", ")}.`);
  await import(`./parts/${part}.mjs`);
}
