import { readFileSync } from "node:fs";

const fixture = new URL("../../crates/core/tests/fixtures/endue-constraints.json", import.meta.url);

/** The names of Endue's tools, sorted. */
export const endueToolNames = JSON.parse(readFileSync(fixture, "utf8"))
  .map(({ name }) => name)
  .sort();
