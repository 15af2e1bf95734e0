import { writeFile } from "node:fs/promises";
import { parseArgs } from "node:util";
import { connect, McpError } from "endue-client";
import { typesOf } from "#wasm/commands";
import { UsageError } from "../settings.ts";
import { authFrom, runCommand } from "./command.ts";

const HELP = `Usage: endue-client types URL [--out FILE] [--header "Name: value"]…

Writes the types of a server's tools, for connect<Tools>(URL). A key is read from MCP_API_KEY.

  -o, --out FILE     write to this file, in place of standard output
  -H, --header LINE  send this header too`;

const FLAGS = {
  out: { type: "string", short: "o" },
  header: { type: "string", short: "H", multiple: true },
  help: { type: "boolean", short: "h" },
} as const;

function splitHeader(line: string): [string, string] {
  const colon = line.indexOf(":");
  if (colon < 1) throw new McpError({ code: "invalid_input", message: 'A header is written "Name: value".' });
  return [line.slice(0, colon), line.slice(colon + 1)];
}

export async function main(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  if (values.help) return console.log(HELP);
  if (positionals.length !== 1) throw new UsageError(`Name one URL.\n\n${HELP}`);
  await runCommand(async () => {
    const headers = Object.fromEntries((values.header ?? []).map(splitHeader));
    const mcp = await connect(positionals[0], { auth: authFrom("MCP_API_KEY"), headers }).catch((error) => {
      if (error.code === "unauthorized") error.message += " This command reads its key from MCP_API_KEY.";
      throw error;
    });
    const types = typesOf(await mcp.tools().finally(() => mcp.close()));
    if (!values.out) return void process.stdout.write(types);
    await writeFile(values.out, types).catch((cause) => {
      throw new McpError({
        code: "invalid_input",
        message: `The types could not be written: ${cause.message}`,
      });
    });
  });
}
