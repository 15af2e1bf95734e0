/** The two official clients have the same interface. A preset session id skips their handshake. */
export const opener =
  (Client, Transport) =>
  async (url, { fetch, resume } = {}) => {
    const client = new Client({ name: "bench", version: "1" });
    const settings = {
      fetch,
      sessionId: resume && "kept",
      requestInit: { headers: { authorization: "Bearer key" } },
    };
    await client.connect(new Transport(new URL(url), settings));
    return {
      call: async (name) => (await client.callTool({ name, arguments: { agent_id: "a" } })).structuredContent,
      tools: async () => (await client.listTools()).tools,
    };
  };
