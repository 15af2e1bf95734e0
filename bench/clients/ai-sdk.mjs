import { createMCPClient } from "@ai-sdk/mcp";

const HELLO = {
  protocolVersion: "2025-06-18",
  capabilities: { tools: {} },
  serverInfo: { name: "s", version: "1" },
};

export async function open(url, { fetch, resume } = {}) {
  const client = await createMCPClient({
    transport: { type: "http", url, fetch, redirect: "follow", headers: { authorization: "Bearer key" } },
    initialInitializeResult: resume && HELLO,
    protocolVersionDiscovery: false,
  });
  return {
    call: async (name) => (await client.callTool({ name, arguments: { agent_id: "a" } })).structuredContent,
    tools: async () => (await client.listTools()).tools,
  };
}
