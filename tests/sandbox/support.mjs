import { createHash, createPrivateKey, sign } from "node:crypto";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import canonicalize from "canonicalize";
import { startLocalServer } from "../support/local-server.mjs";

export const agentId = (digit) => `ag_01K5ANDB0X000000000000000${digit}`;

/** A sandbox over loopback HTTP that closes with the test, driven by the official MCP client. */
export async function open(t, options) {
  const server = await startLocalServer(options);
  t.after(() => server.close());
  const settings = server.config.sandbox;

  async function connect(token, { url = settings.endue, headers, authProvider } = {}) {
    const client = new Client({ name: "test", version: "1.0.0" });
    const requestInit = { headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers } };
    await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit, authProvider }));
    t.after(() => client.close());
    const raw = (name, input = {}) => client.callTool({ name, arguments: input });
    async function call(name, input) {
      const result = await raw(name, input);
      if (result.isError) throw new Error(result.content[0].text);
      return result.structuredContent;
    }
    return { client, raw, call };
  }

  const signInUrl = new URL("/api/v1/agent-registry/anp/auth", settings.endue);

  async function challenge() {
    const response = await fetch(signInUrl, { method: "POST" });
    return /^DIDWba nonce="(.+)"$/.exec(response.headers.get("www-authenticate"))?.[1];
  }

  /** Signs in as Endue's document says, with Node's crypto. `changes` replace the signed fields. */
  async function signIn({ did, key_id, private_jwk } = settings.identity, changes = {}) {
    const fields = {
      did,
      nonce: changes.nonce ?? (await challenge()),
      timestamp: new Date().toISOString().replace(/\.\d+/, ""),
      verification_method: `${did}#${key_id}`,
      ...changes,
    };
    const digest = createHash("sha256").update(canonicalize(fields)).digest();
    const signature = sign(null, digest, createPrivateKey({ key: private_jwk, format: "jwk" }));
    const parameters = Object.entries({ ...fields, signature: signature.toString("base64url") });
    const authorization = `DIDWba ${parameters.map(([name, value]) => `${name}="${value}"`).join(", ")}`;
    return (await fetch(signInUrl, { method: "POST", headers: { authorization } })).json();
  }

  /** One JSON-RPC request with no client in between. */
  function post(token, message, { url = settings.endue, headers } = {}) {
    return fetch(url, {
      method: "POST",
      headers: {
        authorization: `Bearer ${token}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
        ...headers,
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping", ...message }),
    });
  }

  const guest = async () => connect((await signIn()).token);
  return { settings, sandbox: server.sandbox, connect, challenge, signIn, guest, post };
}
