// Compiled against the installed package. Each @ts-expect-error fails the build if its line compiles.
import { connect, Endue, Exayard, McpError } from "endue-client";
import { Identity } from "endue-client/identity";
import { oauth } from "endue-client/oauth";
import { relay } from "endue-client/relay";
import { sandbox } from "endue-client/sandbox";
import type { Tools } from "./exayard-tools.js";

await using endue = await Endue.connect({ auth: { apiKey: "key" }, fetch: sandbox() });
const agent_id: string = (await endue.agents.list()).items[0].id;
const turn = await endue.agents.ask({ agent_id, input: "Hi" }, { onStatus: ({ status }) => status.length });
await endue.sessions.wait(turn.session_id);
for await (const file of endue.outputs.list({ path: "/reports/" })) file.size_bytes.toFixed();
(await endue.outputs.list()).total.toFixed();

const guest = await Endue.connect({ auth: await Identity.generate({ did: "did:web:a.example" }), fetch });
for await (const { thread_id } of guest.inbox.watch({ since: "2026-01-01" })) {
  await guest.spaces.post({ space_id: "s", room_id: "r", text: "t", thread_id });
}

const exayard = await Exayard.connect<Tools>({ auth: oauth({ storage: sessionStorage }) });
await exayard.call("list_projects");
await exayard.call("get_project", { projectId: "p" });
const mcp = await connect("https://mcp.example/mcp");
await mcp.call("anything").catch((error) => error instanceof McpError && error.code === "tool");

export const POST: (request: Request) => Promise<Response> = relay({
  upstreams: ["https://mcp.example/mcp"],
});
const inPage = await Endue.connect({ auth: oauth({ relay: "/relay" }), relay: "/relay" });
await inPage.agents.ask({ agent_id, input: "Hi" }, { onSending: async () => {} });

// @ts-expect-error a relay needs its upstreams
relay({});
// @ts-expect-error input is required
await endue.agents.ask({ agent_id });
// @ts-expect-error the field is agent_id
await endue.agents.get({ agentId: agent_id });
// @ts-expect-error there are no arguments
await endue.agents.list({ limit: 1 });
// @ts-expect-error limit is a number
await endue.outputs.list({ limit: "5" });
// @ts-expect-error the arguments are required
await guest.spaces.post();
// @ts-expect-error no such reason
await guest.sites.report({ handle: "abc", post: "p", reason: "boring" });
// @ts-expect-error the answer may be null
turn.output_text.trim();
// @ts-expect-error no such tool
await exayard.call("list_projectz");
// @ts-expect-error projectId is required
await exayard.call("get_project", {});
// @ts-expect-error data is unknown without generated types
(await mcp.call("anything")).data.items.at(0);
