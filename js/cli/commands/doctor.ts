import { parseArgs } from "node:util";
import { Endue, McpError, type TraceEvent } from "endue-client";
import { auditResult, auditTools } from "#wasm/commands";
import { readEndueUrl, UsageError } from "../settings.ts";
import { authFrom, runCommand } from "./command.ts";

const HELP = `Usage: ENDUE_API_KEY=… endue-client doctor

Checks Endue against what this client assumes. It only reads, and starts no run. The report has
names of fields, and no key, id or content, so it can be shared. ENDUE_URL replaces Endue's address.
The exit code is 1 if anything differs.`;

const RATE_HEADERS = ["x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset"];

/** Prints a check's findings. Of a failure it prints only the kind, since a message may quote content. */
async function check(assumption: string, findings: () => string[] | Promise<string[]>): Promise<void> {
  const found = await (async () => findings())().catch((error) => {
    if (!(error instanceof McpError)) return ["the request failed"];
    return [`failed with ${error.code}${error.status ? ` (HTTP ${error.status})` : ""}`];
  });
  console.log(`${found.length > 0 ? "differs" : "ok     "}  ${assumption}`);
  for (const finding of found) console.log(`           ${finding.replace(/\p{C}/gu, "?")}`);
  if (found.length > 0) process.exitCode = 1;
}

const unless = (holds: boolean, finding: string) => (holds ? [] : [finding]);

async function checkWithKey(url: string): Promise<void> {
  const responses: Record<string, string>[] = [];
  const onTrace = (event: TraceEvent) =>
    void (event.type === "response" && responses.push(event.headers ?? {}));
  const endue = await Endue.connect({ url, auth: authFrom("ENDUE_API_KEY"), onTrace });
  const { protocol, sessionId } = endue.snapshot();
  await check("The revision is 2025-06-18", () => unless(protocol === "2025-06-18", `it is ${protocol}`));
  await check("There is no MCP session", () => unless(!sessionId, "a session id was given"));
  await check("The listed tools have the declared inputs", async () => auditTools(await endue.tools()));

  let agent_id: string | undefined;
  await check("list_agents has the declared shape", async () => {
    const agents = await endue.agents.list();
    agent_id = agents.items?.[0]?.id;
    return auditResult("list_agents", agents);
  });
  if (agent_id) {
    await check("get_agent has the declared shape", async () =>
      auditResult("get_agent", await endue.agents.get(agent_id!)),
    );
  } else console.log("skipped  get_agent: no agent was listed");
  await check("Replies carry rate-limit headers", () =>
    RATE_HEADERS.flatMap((name) => unless(name in (responses.at(-1) ?? {}), `${name} is missing`)),
  );
  await endue.close();
}

/** What Endue has not enabled, or has not documented. Neither answer is a fault. */
async function survey(url: string): Promise<void> {
  const note = async (
    question: string,
    to: string,
    init: RequestInit,
    isYes: (response: Response) => boolean,
  ) => {
    const settings: RequestInit = { ...init, redirect: "manual", signal: AbortSignal.timeout(15_000) };
    const answer = await fetch(new URL(to, url), settings).then(
      (response) => (response.body?.cancel(), isYes(response) ? "yes" : "no"),
      () => "no answer",
    );
    console.log(`note     ${question}: ${answer}`);
  };
  await note(
    "OAuth metadata is published",
    "/.well-known/oauth-protected-resource",
    {},
    (response) => response.ok,
  );
  await note(
    "DID sign-in gives a challenge",
    "/api/v1/agent-registry/anp/auth",
    { method: "POST" },
    ({ headers }) => /DIDWba/i.test(headers.get("www-authenticate") ?? ""),
  );
  const preflight = { origin: "http://localhost", "access-control-request-method": "POST" };
  await note(
    "Pages on other origins may call it",
    url,
    { method: "OPTIONS", headers: preflight },
    ({ headers }) => headers.has("access-control-allow-origin"),
  );
}

export async function main(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { help: { type: "boolean", short: "h" } } });
  if (values.help) return console.log(HELP);
  if (!process.env.ENDUE_API_KEY) throw new UsageError(`ENDUE_API_KEY is not set.\n\n${HELP}`);
  const url = readEndueUrl(process.env);
  await runCommand(async () => {
    await checkWithKey(url);
    await survey(url);
  });
}
