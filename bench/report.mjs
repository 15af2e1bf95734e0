// Rounds, medians and tables.

export const CLIENTS = {
  ours: "endue-client",
  "client-2": "`@modelcontextprotocol/client`",
  "sdk-1": "`@modelcontextprotocol/sdk`",
  "ai-sdk": "`@ai-sdk/mcp`",
  floor: "bare `fetch`",
};
const PEERS = ["client-2", "sdk-1", "ai-sdk"];

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const figure = (value) => Number(value.toPrecision(3)).toLocaleString("en");

/** Measures each client once in each round, starting from another one each time. */
export async function inRounds(count, measure, names = Object.keys(CLIENTS)) {
  const rounds = [];
  for (let round = 0; round < count; round++) {
    const figures = {};
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      figures[name] = await measure(name);
    }
    rounds.push(figures);
  }
  return rounds;
}

/** Each client's median, then the medians of the per-round ratios to the best peer and to the floor. */
export function row(label, rounds) {
  const typical = (name) => median(rounds.map((round) => round[name]));
  const best = PEERS.reduce((a, b) => (typical(a) <= typical(b) ? a : b));
  const ratio = (over, under) => median(rounds.map((round) => round[over] / round[under])).toFixed(2);
  return [
    label,
    ...Object.keys(CLIENTS).map((name) => figure(typical(name))),
    ratio(best, "ours"),
    ratio("ours", "floor"),
  ];
}

export function table(head, rows) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export const comparison = (rows) =>
  table(["", ...Object.values(CLIENTS), "best peer ÷ ours", "ours ÷ floor"], rows);
