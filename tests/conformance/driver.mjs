// The client that the official suite runs, once for each scenario. It uses only the public package.
import { connect } from "endue-client";
import { oauth } from "endue-client/oauth";

const url = process.argv.at(-1);
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");

const auth = oauth({
  redirectUri: "http://localhost:3000/callback",
  authorize: async (address) => (await fetch(address, { redirect: "manual" })).headers.get("location"),
  grant: scenario.includes("client-credentials") ? "client_credentials" : undefined,
  clientId: context.client_id,
  clientSecret: context.client_secret,
  issuer: context.issuer,
  clientMetadataUrl:
    scenario === "auth/basic-cimd" ? "https://conformance-test.local/client-metadata.json" : undefined,
});

const mcp = await connect(url, {
  protocol: process.env.MCP_CONFORMANCE_PROTOCOL_VERSION,
  auth: scenario.startsWith("auth/") ? auth : undefined,
  onElicit: () => ({ action: "accept", content: scenario.startsWith("sep-2322") ? { confirmed: true } : {} }),
});
const tools = await mcp.tools();

const steps = {
  initialize() {},
  "request-metadata"() {},
  "json-schema-ref-no-deref"() {},
  tools_call: () => mcp.call("add_numbers", { a: 2, b: 3 }),
  "elicitation-sep1034-client-defaults": () => mcp.call("test_client_elicitation_defaults"),
  "sse-retry": () => mcp.call("test_reconnection"),
  async "http-standard-headers"() {
    await mcp.call(tools[0].name);
    await mcp.readResource((await mcp.resources())[0].uri);
    await mcp.prompt((await mcp.prompts())[0].name);
  },
  async "http-custom-headers"() {
    for (const call of context.toolCalls) await mcp.call(call.name, call.arguments);
  },
  async "http-invalid-tool-headers"() {
    for (const tool of tools) await mcp.call(tool.name, { region: "us-west1" });
  },
  async "sep-2322-client-request-state"() {
    for (const name of ["echo_state", "no_state", "unrelated", "no_result_type"])
      await mcp.call(`test_mrtr_${name}`);
  },
};

await (steps[scenario] ?? (() => mcp.call("test-tool")))();
await mcp.close();
