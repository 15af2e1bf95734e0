import { readFile } from "node:fs/promises";
import { type ConnectOptions, McpError } from "endue-client";
import { initSync } from "#wasm/commands";

/** Runs a subcommand. An `McpError` is its message on stderr, with exit code 1. */
export async function runCommand(command: () => Promise<void>): Promise<void> {
  initSync({ module: await readFile(new URL("commands.wasm", import.meta.url)) });
  try {
    await command();
  } catch (error) {
    if (!(error instanceof McpError)) throw error;
    console.error(`endue-client: ${error.message}`);
    process.exitCode = 1;
  }
}

/** A key comes from the environment, where the shell's history and `ps` do not show it. */
export function authFrom(variable: string): ConnectOptions["auth"] {
  const apiKey = process.env[variable];
  return apiKey ? { apiKey } : undefined;
}
