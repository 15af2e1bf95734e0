// `endue-client/relay` in a user's own server, and the `relay` option that reaches it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { connect, Endue, Exayard } from "endue-client";
import { Identity } from "endue-client/identity";
import { oauth } from "endue-client/oauth";
import { relay } from "endue-client/relay";
import { collect, held, testRelayContract } from "../edge/relay-contract.mjs";
import { upstream } from "../edge/support.mjs";
import { installed, root } from "../support/installed.mjs";
import { startLocalServer } from "../support/local-server.mjs";
import { resetting } from "../support/resetting.mjs";
import { QUIET, RUNTIMES, runInWorkerd } from "../support/runtimes.mjs";
import { failure, scripted, text, withSession } from "../support/scripted.mjs";
import { serve } from "../support/serve.mjs";

const local = await startLocalServer({ skipConsent: true });
after(() => local.close());
const keys = local.config.sandbox;
const project = await installed();
await cp(join(root, "js/cli/listen.ts"), join(project.folder, "listen.ts"));
await project.run("esbuild", ["listen.ts", "--outfile=listen.mjs"]);

async function serveRelay(t, upstreams) {
  const { url, close } = await serve(relay({ upstreams }));
  t.after(close);
  return new URL(url).origin;
}

describe("the contract", () => testRelayContract((t, target) => serveRelay(t, [`${target}/mcp`])));

/** Options whose every request is noted, as "METHOD address". */
async function throughRelay(t, upstreams) {
  const address = `${await serveRelay(t, upstreams)}/relay`;
  const sent = new Set();
  const noting = (url, init) => (sent.add(`${init.method} ${url}`), fetch(url, init));
  return {
    options: { relay: address, fetch: noting },
    assertAllRelayed: () => assert.deepEqual([...sent], [`POST ${address}`]),
  };
}

test("every request of a connection and of its sign-in is a POST to the relay", async (t) => {
  const { options, assertAllRelayed } = await throughRelay(t, [keys.endue, new URL(keys.exayard)]);
  const { did, key_id: keyId, private_jwk } = keys.identity;
  const guest = await Endue.connect({
    ...options,
    url: keys.endue,
    auth: await Identity.fromJwk(private_jwk, { did, keyId }),
  });
  assert.equal((await guest.spaces.list()).spaces[0].space_id, "spc_launch");

  const authorize = async (url) => (await fetch(url, { redirect: "manual" })).headers.get("location");
  const signIn = { redirectUri: "http://localhost/callback", authorize };
  const auth = oauth(signIn);
  const exayard = await Exayard.connect({
    ...options,
    url: keys.exayard,
    auth,
    organizationId: "org_harbor",
  });
  assert.match((await exayard.call("list_projects")).text, /harbor/);
  await auth.signOut();

  const unconnected = oauth({ ...signIn, ...options });
  assert.ok(await unconnected.finish(keys.exayard, await authorize(await unconnected.begin(keys.exayard))));
  assertAllRelayed();
});

test("a session is ended through it", async (t) => {
  const server = await scripted(t, { initialize: withSession, "tools/call": () => text("done") });
  const { options, assertAllRelayed } = await throughRelay(t, [server.url]);
  const mcp = await server.connect(options);
  assert.equal((await mcp.call("any")).text, "done");
  await mcp.close();
  assert.equal(server.named("DELETE").length, 1);
  assertAllRelayed();
});

test("it reaches no server that is not listed", async (t) => {
  const unlisted = await upstream(t);
  const { options } = await throughRelay(t, [keys.endue]);
  const error = await failure(connect(unlisted.url, options));
  assert.match(error.message, /may not reach .* upstreams/);
  assert.deepEqual([error.outcomeUnknown, unlisted.seen.length], [false, 0]);
});

test("behind a proxy it knows its own pages from others", async () => {
  const POST = relay({ upstreams: [keys.endue] });
  const statusFor = async (headers) =>
    (
      await POST(
        new Request("http://localhost:3000/relay", {
          method: "POST",
          headers: { "relay-ping": "1", origin: "https://site.example", ...headers },
        }),
      )
    ).status;
  assert.equal(await statusFor({ "sec-fetch-site": "same-origin" }), 200);
  assert.equal(await statusFor({ "x-forwarded-host": "site.example" }), 200);
  assert.equal(await statusFor({ "sec-fetch-site": "same-site", "x-forwarded-host": "site.example" }), 403);
  assert.equal(await statusFor({}), 403);
});

test("wrong options are named", async () => {
  for (const options of [
    undefined,
    { upstreams: [] },
    { upstreams: keys.endue },
    { upstreams: ["mcp.example"] },
  ]) {
    const error = await failure(relay(options)(new Request("http://localhost/relay", { method: "POST" })));
    assert.deepEqual([error.code, error.message.startsWith("upstreams must")], ["invalid_input", true]);
  }
  assert.match((await failure(connect(keys.endue, { relay: "/relay" }))).message, /^relay must/);
});

test("its module carries none of the gateway", async () => {
  const mentionsGateway = async (name) => /gateway/i.test(await readFile(join(root, "dist", name), "latin1"));
  assert.deepEqual([await mentionsGateway("edge.wasm"), await mentionsGateway("relay.wasm")], [true, false]);
});

async function assertForwardsOnce(address, server) {
  const mcp = await connect(server.url, { relay: `${address}/relay`, protocol: "2025-06-18" });
  // Runtimes resend only on a connection that has been used.
  for (let round = 0; round < 3; round++) await mcp.call("warm up");
  assert.deepEqual([(await failure(mcp.call("pay"))).outcomeUnknown, server.runs("pay")], [true, 1]);

  const id = randomUUID();
  const body = JSON.stringify({ id: 1, method: "tools/call", params: { name: "other" } });
  const send = async () =>
    (
      await fetch(`${address}/relay`, {
        method: "POST",
        body,
        headers: { "relay-url": server.url, ...held(id) },
      })
    ).text();
  for (const reply of [...(await Promise.all([send(), send()])), await collect(address, id)])
    assert.match(reply, /paid/);
  assert.equal(server.runs("other"), 1);
}

const handlerFor = ({ url }) =>
  `import { relay } from "endue-client/relay"; const POST = relay({ upstreams: ["${url}"] });`;
const LISTEN = {
  Bun: 'console.log(String(Bun.serve({ hostname: "127.0.0.1", port: 0, routes: { "/relay": { POST } } }).port));',
  Deno: 'Deno.serve({ hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.log(String(port)) }, POST);',
  Node: 'import { listen } from "./listen.mjs"; console.log(String((await listen(0, POST)).port));',
};

async function serveIn(t, runtime, server) {
  const [command, ...flags] = RUNTIMES[runtime];
  await project.write("server.mjs", handlerFor(server) + LISTEN[runtime.split(" ")[0]]);
  const options = {
    cwd: project.folder,
    env: { ...process.env, ...QUIET },
    stdio: ["ignore", "pipe", "inherit"],
  };
  const child = spawn(command, [...flags, "server.mjs"], options);
  t.after(() => child.kill());
  return `http://127.0.0.1:${Number(await once(child.stdout, "data"))}`;
}

for (const runtime of Object.keys(RUNTIMES)) {
  test(`served by ${runtime}, it forwards a write once`, async (t) => {
    const server = await resetting(t);
    await assertForwardsOnce(await serveIn(t, runtime, server), server);
  });
}

test("served by Deno, it passes a stream on to its end", async (t) => {
  let finish;
  const server = await upstream(t, (_, response) => {
    response.writeHead(200, { "content-type": "text/event-stream" }).write("data: first\n\n");
    finish = () => response.end("data: last\n\n");
  });
  const address = `${await serveIn(t, "Deno", server)}/relay`;
  const response = await fetch(address, { method: "POST", headers: { "relay-url": server.url } });
  const events = response.body.pipeThrough(new TextDecoderStream()).getReader();
  assert.match((await events.read()).value, /first/);
  finish();
  assert.match((await events.read()).value, /last/);
});

test("served by workerd, it forwards a write once", async (t) => {
  const server = await resetting(t);
  const worker = await runInWorkerd(t, project, `${handlerFor(server)} export default { fetch: POST };`);
  await assertForwardsOnce((await worker.url).origin, server);
});

test("served by Deno, it gives a length to a server that asks for one", async (t) => {
  const server = await resetting(t, { intercept: ({ isStreamed }) => isStreamed && 411 });
  const mcp = await connect(server.url, {
    relay: `${await serveIn(t, "Deno", server)}/relay`,
    protocol: "2025-06-18",
  });
  assert.deepEqual([(await mcp.call("other")).text, server.runs("other")], ["paid", 1]);
});
