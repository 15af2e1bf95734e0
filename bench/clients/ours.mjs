import { connect } from "endue-client";

/** `resume` is what an earlier connection's `snapshot()` gave. */
export async function open(url, { fetch, resume } = {}) {
  const mcp = await connect(url, { auth: { apiKey: "key" }, fetch, resume, protocol: "2025-06-18" });
  return {
    call: async (name) => (await mcp.call(name, { agent_id: "a" })).data,
    tools: () => mcp.tools(),
    snapshot: () => mcp.snapshot(),
  };
}
