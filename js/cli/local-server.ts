// The app, its relay and the sandbox on loopback: what `npx endue-client` and `./dev run` serve.
import { randomInt } from "node:crypto";
import { readFile } from "node:fs/promises";
import init, { Local } from "#wasm/edge";
import { demoIdentity, sandbox, type Sandbox, type SandboxOptions } from "../sandbox/index.ts";
import { assetsIn } from "./assets.ts";
import { listen, type Listener } from "./listen.ts";

export { explainPortError, readSettings, UsageError } from "./settings.ts";

export interface LocalOptions {
  /** 0 takes any free port. */
  port: number;
  /** The services' MCP URLs. Where one is left out, the sandbox stands in for it. */
  endue?: string;
  exayard?: string;
  sandbox?: SandboxOptions;
}

export interface LocalServer {
  url: string;
  config: ReturnType<typeof appConfig>;
  sandbox: Sandbox;
  close(): Promise<void>;
}

export async function serveLocally(options: LocalOptions): Promise<LocalServer> {
  await init({ module_or_path: await readFile(new URL("edge.wasm", import.meta.url)) });
  const listeners: Listener[] = [];
  const close = async () => void (await Promise.all(listeners.map((listener) => listener.close())));
  const open: typeof listen = async (port, handler) => {
    const listener = await listen(port, handler);
    listeners.push(listener);
    return listener;
  };

  try {
    // A conversation stored in the browser outlives this server, so its session's id must not come up again.
    const simulated = sandbox({ anyKey: false, seed: randomInt(2 ** 32), ...options.sandbox });
    const newOrigin = async () => `http://127.0.0.1:${(await open(0, simulated)).port}`;
    const origins = { endue: await newOrigin(), exayard: await newOrigin(), oauth: await newOrigin() };
    await simulated.configure({ origins: { exayard: origins.exayard, oauth: origins.oauth } });

    const config = appConfig(options, origins);
    const handler = new Local(assetsIn(new URL("app/", import.meta.url)), JSON.stringify(config));
    const { port } = await open(options.port, (request) => handler.fetch(request));
    return { url: `http://localhost:${port}`, config, sandbox: simulated, close };
  } catch (error) {
    await close();
    throw error;
  }
}

function appConfig(options: LocalOptions, origins: Record<"endue" | "exayard" | "oauth", string>) {
  const simulated = { endue: `${origins.endue}/mcp`, exayard: `${origins.exayard}/mcp` };
  return {
    endue: options.endue ?? simulated.endue,
    exayard: options.exayard ?? simulated.exayard,
    sandbox: {
      ...simulated,
      api_key: "sk_sandbox",
      exayard_api_key: "exa_live_sandbox",
      oauth: {
        issuer: origins.oauth,
        access_token: "sbx_oauth_demo",
        client_id: "sandbox-service",
        client_secret: "sandbox-secret",
      },
      identity: demoIdentity,
    },
  };
}
