// The command line's settings, as a person gives them.
import type { LocalOptions } from "./local-server.ts";

/** Fixed, because what the browser stores belongs to the origin. */
export const DEFAULT_PORT = 8790;

/** A mistake that the person can put right; it is printed without a stack. */
export class UsageError extends Error {}

export function readSettings(env: NodeJS.ProcessEnv, portFlag?: string): LocalOptions {
  return {
    port:
      portFlag === undefined ? readPort("PORT", env.PORT || `${DEFAULT_PORT}`) : readPort("--port", portFlag),
    endue: readEndueUrl(env),
    exayard: readUrl("EXAYARD_URL", env.EXAYARD_URL || "https://api.exayard.com/mcp"),
    // Long enough to see that an agent is working.
    sandbox: { answerMs: 700 },
  };
}

export function readEndueUrl(env: NodeJS.ProcessEnv): string {
  return readUrl("ENDUE_URL", env.ENDUE_URL || "https://platform.endue.ai/mcp");
}

export function explainPortError(error: unknown, port: number): unknown {
  const reason = { EADDRINUSE: "is in use", EACCES: "needs privileges" }[
    `${(error as { code?: string }).code}`
  ];
  return reason ? new UsageError(`Port ${port} ${reason}. Choose another with PORT.`) : error;
}

function readPort(name: string, text: string): number {
  if (/^\d+$/.test(text.trim()) && Number(text) <= 65535) return Number(text);
  throw new UsageError(`${name} must be a number from 0 to 65535, not "${text}".`);
}

function readUrl(name: string, text: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return new URL(text).href;
  throw new UsageError(`${name} must be an http or https URL.`);
}
