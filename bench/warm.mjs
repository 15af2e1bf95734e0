// CPU per call once a client is warm, against an in-memory fetch.
import assert from "node:assert/strict";
import { inMemory } from "./stand-in.mjs";
import { CLIENTS, comparison, inRounds, row } from "./report.mjs";

const ROWS = [
  ["200 B JSON", "200-ascii-json", 1500],
  ["200 B SSE", "200-ascii-sse", 1500],
  ["40 KB JSON", "40000-ascii-json", 300],
  ["40 KB JSON, Korean", "40000-korean-json", 300],
  ["40 KB SSE", "40000-ascii-sse", 300],
  ["1 MB JSON", "1000000-ascii-json", 60],
  ["1 MB SSE, Korean", "1000000-korean-sse", 60],
  ["`tools/list` of 500", undefined, 30],
];

async function microsecondsPerCall(client, tool, calls) {
  const before = process.cpuUsage();
  for (let call = 0; call < calls; call++)
    assert.ok(tool ? (await client.call(tool)).ok : (await client.tools()).length === 500);
  const { user, system } = process.cpuUsage(before);
  return (user + system) / calls;
}

export async function measure() {
  const clients = {};
  for (const name of Object.keys(CLIENTS)) {
    const { open } = await import(`./clients/${name}.mjs`);
    clients[name] = await open("https://memory.example/mcp", { fetch: inMemory });
  }
  const rows = [];
  for (const [label, tool, calls] of ROWS) {
    const rounds = await inRounds(14, (name) => microsecondsPerCall(clients[name], tool, calls));
    rows.push(row(`${label}, µs`, rounds.slice(3)));
  }
  return comparison(rows);
}
