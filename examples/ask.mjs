// ENDUE_API_KEY=… node examples/ask.mjs "What changed this week?"
// Asks your first agent that has MCP turned on. The run is charged to the key's owner.
import { Endue, McpError } from "endue-client";

const input = process.argv[2] ?? "What can you do?";
const endue = await Endue.connect({
  auth: { apiKey: process.env.ENDUE_API_KEY },
  url: process.env.ENDUE_URL,
});

try {
  const { items } = await endue.agents.list();
  const agent = items.find((each) => each.mcp_invocable);
  if (!agent) throw new Error("Turn MCP on for an agent, in Endue Studio.");

  const turn = await endue.agents.ask(
    { agent_id: agent.id, input },
    { onStatus: ({ status }) => console.error(`${agent.name}: ${status}`) },
  );
  console.log(turn.output_text);
} catch (error) {
  if (!(error instanceof McpError)) throw error;
  // With `outcomeUnknown` the run may be under way, and asking again could be paid for twice.
  console.error(error.message, error.session_id ?? "");
  process.exitCode = 1;
} finally {
  await endue.close();
}
