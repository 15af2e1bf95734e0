import { initSync, onCrash, Relay } from "#wasm/relay";
import { McpError } from "./error.ts";
import { Runner } from "./runner.ts";

export { McpError };

const runner = new Runner(initSync, onCrash);

/** What a relay may reach. */
export interface RelayOptions {
  /** The URLs of MCP servers. It reaches their origins and those of the OAuth servers that they name, and no other. */
  upstreams: ReadonlyArray<string | URL>;
}

/**
 * A handler through which your own pages reach MCP servers, with the `relay` option. It forwards each write once.
 * What it remembers is in the memory of this handler, so make it once and not for each request.
 *
 * @example
 * export const POST = relay({ upstreams: ["https://platform.endue.ai/mcp"] });
 */
export function relay(options: RelayOptions): (request: Request) => Promise<Response> {
  const upstreams = Array.isArray(options?.upstreams) ? options.upstreams.map(String) : [];
  let handler: Relay | undefined;
  return async (request) => {
    await runner.load();
    return runner.now(() => (handler ??= new Relay(upstreams)).fetch(request));
  };
}
