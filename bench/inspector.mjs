// Starts MCP Inspector on loopback. It knows one server, and keeps what it stores in a folder of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

const LAUNCHER = join(
  import.meta.dirname,
  "node_modules/@modelcontextprotocol/inspector/clients/launcher/build/index.js",
);

/** Inspector refuses port 0. */
async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export async function startInspector(serverUrl) {
  const home = mkdtempSync(join(tmpdir(), "inspector-"));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    HOST: "127.0.0.1",
    CLIENT_PORT: `${await freePort()}`,
    MCP_SANDBOX_PORT: "0",
    MCP_APP_ORIGIN_PORT: "0",
    MCP_AUTO_OPEN_ENABLED: "false",
    MCP_INSPECTOR_SECRET_STORE: "memory",
  };
  const flags = ["--web", "--transport", "http", "--server-url", serverUrl];
  const child = spawn(process.execPath, [LAUNCHER, ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit").finally(() => rmSync(home, { recursive: true, force: true }));
  const url = await new Promise((resolve, reject) => {
    const announcement = new RegExp(`http://\\S+:${env.CLIENT_PORT}\\S*`);
    child.stdout.on("data", (text) => announcement.test(text) && resolve(announcement.exec(text)[0]));
    exited.then(() => reject(new Error("MCP Inspector stopped before it was ready.")));
  });
  return { url, close: () => (child.kill(), exited) };
}
