// ENDUE_API_KEY=… node examples/lost-reply.ts AGENT_ID "First question" "Second question"
// Holds a conversation in which a reply may be lost. Each run is charged to the key's owner.
import { Endue, McpError, type Turn } from "endue-client";

const [agent_id = "", ...questions] = process.argv.slice(2);
const endue = await Endue.connect({
  auth: { apiKey: process.env.ENDUE_API_KEY },
  url: process.env.ENDUE_URL,
});

/** The turn that answers `input`, or `undefined` if it may have run and its answer cannot be found. */
async function ask(input: string, previous?: Turn): Promise<Turn | undefined> {
  try {
    return await endue.agents.ask({ agent_id, input, session_id: previous?.session_id });
  } catch (error) {
    if (!(error instanceof McpError && error.outcomeUnknown)) throw error;
    // Only the first reply names a session. Without it there is nowhere to look.
    if (!error.session_id) return undefined;
    // Endue may still be showing the previous turn, which `check` does not take for the answer.
    return previous
      ? endue.sessions.check(error.session_id, previous)
      : endue.sessions.wait(error.session_id);
  }
}

let turn: Turn | undefined;
for (const input of questions) {
  turn = await ask(input, turn);
  if (!turn) {
    console.error(
      `"${input}" may have run, and its answer was not found. Asking again could be paid for twice.`,
    );
    process.exitCode = 1;
    break;
  }
  console.log(JSON.stringify(turn.output_text));
}
await endue.close();
