#!/usr/bin/env node
// `npx endue-client`: serves the app, or runs a subcommand.
import { parseArgs } from "node:util";
import { DEFAULT_PORT, explainPortError, readSettings, UsageError } from "./settings.ts";

interface Command {
  usage: string;
  summary: string;
  /** A command's code is loaded only when it is run. */
  load(): Promise<{ main(args: string[]): void | Promise<void> }>;
}

const COMMANDS: Record<string, Command> = {
  worker: {
    usage: "FOLDER",
    summary: "write a Cloudflare Worker, ready for wrangler deploy",
    load: () => import("./commands/worker.ts"),
  },
  types: {
    usage: "URL [--out FILE]",
    summary: "write TypeScript types for a server's tools",
    load: () => import("./commands/types.ts"),
  },
  doctor: {
    usage: "",
    summary: "check Endue, read-only, against this client's assumptions",
    load: () => import("./commands/doctor.ts"),
  },
};

const HELP = `Usage: endue-client [--port PORT]
       endue-client COMMAND

${Object.entries(COMMANDS)
  .map(([name, { usage, summary }]) => `  ${`${name} ${usage}`.padEnd(24)}${summary}\n`)
  .join("")}
With no command, serves the app, its relay and the sandbox on localhost.

  -p, --port PORT         default ${DEFAULT_PORT}; 0 takes a free one. The browser keeps history per port.
  -h, --help              print this

Environment: PORT; ENDUE_URL and EXAYARD_URL replace the services' MCP URLs.`;

async function serve(args: string[]) {
  const flags = { port: { type: "string", short: "p" }, help: { type: "boolean", short: "h" } } as const;
  const { values, positionals } = parseArgs({ args, options: flags, allowPositionals: true });
  if (values.help) return console.log(HELP);
  if (positionals.length > 0) throw new UsageError(`There is no command "${positionals[0]}". Try --help.`);

  const settings = readSettings(process.env, values.port);
  const { serveLocally } = await import("./local-server.ts");
  const { url } = await serveLocally(settings).catch((error) => {
    throw explainPortError(error, settings.port);
  });
  console.log(`endue-client is at ${url}\nPress Ctrl-C to stop.`);
}

const [command = "", ...rest] = process.argv.slice(2);
try {
  if (Object.hasOwn(COMMANDS, command)) {
    const { main } = await COMMANDS[command].load();
    await main(rest);
  } else {
    await serve(process.argv.slice(2));
  }
} catch (error) {
  const isBadFlag = `${(error as { code?: string }).code}`.startsWith("ERR_PARSE_ARGS");
  if (!(error instanceof UsageError || isBadFlag)) throw error;
  console.error(`endue-client: ${(error as Error).message}`);
  process.exitCode = 2;
}
