/** A bare fetch and JSON.parse, with no handshake, timeout or check. */
export async function open(url, { fetch = globalThis.fetch } = {}) {
  let id = 0;
  async function request(method, params) {
    const headers = {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      authorization: "Bearer key",
    };
    const response = await fetch(url, {
      method: "POST",
      headers,
      body: JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params }),
    });
    const text = await response.text();
    return JSON.parse(text.slice(text.indexOf("{"))).result;
  }
  return {
    call: async (name) =>
      (await request("tools/call", { name, arguments: { agent_id: "a" } })).structuredContent,
    tools: async () => (await request("tools/list", {})).tools,
  };
}
