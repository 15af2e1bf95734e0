import { serveLocally } from "../../dist/local-server.js";

/**
 * Starts the server of `npx endue-client` on free ports, with the sandbox in place of both live services.
 * Takes the sandbox's options; docs/sandbox.md lists them and the controls.
 */
export function startLocalServer(sandbox = {}) {
  return serveLocally({ port: 0, sandbox });
}
