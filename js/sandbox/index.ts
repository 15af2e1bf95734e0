import { load } from "#load";
import { initSync, Simulation } from "#wasm/sandbox";
import type { Sandbox, SandboxOptions } from "./types.ts";

export type { Exchange, Fault, Run, Sandbox, SandboxOptions } from "./types.ts";

/** An identity that the sandbox already knows. Its key is public knowledge: use it nowhere else. */
export const demoIdentity = {
  did: "did:web:id.sandbox.example:agent:ag_01K5ANDB0X00000000000GVEST",
  key_id: "kid_demo",
  private_jwk: {
    kty: "OKP",
    crv: "Ed25519",
    x: "A6EHv_POEL4dcN0Y50vAmWfk1jCbpQ1fHdyGZBJVMbg",
    d: "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8",
  },
};

interface Reply {
  holdMs: number;
  response: { status: number; headers: [string, string][]; body: string } | null;
}

/**
 * Makes a simulated Endue and Exayard with state of their own. It never touches the network.
 *
 * @example
 * const endue = await Endue.connect({ auth: { apiKey: "sk_sandbox" }, fetch: sandbox() });
 */
export function sandbox(options: SandboxOptions = {}): Sandbox {
  let simulation: Simulation | undefined;
  let advanced = 0;
  const now = () => Date.now() + advanced;

  async function ready() {
    if (!simulation) await load(initSync);
    return (simulation ??= new Simulation(JSON.stringify(options), now()));
  }

  async function control<T = void>(command: unknown): Promise<T> {
    return JSON.parse((await ready()).control(JSON.stringify(command), now())) ?? undefined;
  }

  async function fetch(input: string | URL | Request, settings?: RequestInit) {
    const request = new Request(input, settings);
    const [server, body] = await Promise.all([ready(), request.text()]);
    request.signal.throwIfAborted();
    const headers = JSON.stringify(Object.fromEntries(request.headers));
    const { holdMs, response }: Reply = JSON.parse(
      server.handle(request.method, request.url, headers, body, now()),
    );
    if (holdMs > 0) await hold(holdMs, request);
    if (!response) throw new TypeError("fetch failed: the sandbox dropped the connection");
    return new Response(response.body || null, { status: response.status, headers: response.headers });
  }

  const controls: { [Name in keyof Sandbox]: Sandbox[Name] } = {
    configure: (changes) => control({ configure: changes }),
    requests: () => control("requests"),
    runs: () => control("runs"),
    inject: (fault) => control({ inject: fault }),
    approve: () => control("approve"),
    expireTokens: () => control("expireTokens"),
    mention: (text, did) => control({ mention: { text, did } }),
    registerKey: (key) => control({ registerKey: key }),
    registerDocument: (document) => control({ registerDocument: document }),
    registerClient: (metadata) => control({ registerClient: metadata }),
    async advance(ms) {
      if (!(ms >= 0 && Number.isFinite(ms))) throw new RangeError("The sandbox's clock only moves forward.");
      await ready();
      advanced += ms;
    },
  };
  return Object.assign(fetch, controls);
}

/** Takes the request, not its signal: a signal follows its source only while the request is reachable. */
function hold(ms: number, request: Request): Promise<void> {
  return new Promise((resolve, reject) => {
    const abort = () => {
      clearTimeout(timer);
      reject(request.signal.reason);
    };
    const timer = setTimeout(() => {
      request.signal.removeEventListener("abort", abort);
      resolve();
    }, ms);
    request.signal.addEventListener("abort", abort, { once: true });
  });
}
