import { listen } from "../../js/cli/listen.ts";

/** Serves a function from Request to Response on a free loopback port, at `/mcp`. */
export async function serve(handler) {
  const { port, close } = await listen(0, handler);
  return { url: `http://127.0.0.1:${port}/mcp`, close };
}
