// The packed package, installed outside the checkout, asks an agent from every runtime and bundler.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { createServer as createVite } from "vite";
import webpack from "webpack";
import { launch } from "../support/chromium.mjs";
import { installed, serveFolder } from "../support/installed.mjs";
import { startLocalServer } from "../support/local-server.mjs";
import { QUIET, RUNTIMES, runInWorkerd } from "../support/runtimes.mjs";
import { serve } from "../support/serve.mjs";

const server = await startLocalServer({
  cors: true,
  rateLimits: false,
  skipConsent: true,
  holdMs: 0,
  answerMs: 100,
});
after(() => server.close());
const { folder, write, run } = await installed();
const browser = await launch();
const { endue: url, identity, oauth: client } = server.config.sandbox;
const EXPECTED = "asked, signed in twice, simulated";

const ENTRIES = { "": "Endue, McpError", "/identity": "Identity", "/oauth": "oauth", "/sandbox": "sandbox" };
const imports = (line) =>
  Object.entries(ENTRIES)
    .map(([entry, names]) => line(names, entry))
    .join("\n");
const byName = (base) => imports((names, entry) => `import { ${names} } from "${base}${entry}";`);
const BY_PATH = imports(
  (names, entry) => `import { ${names} } from "./node_modules/endue-client/dist/web${entry || "/index"}.js";`,
);
const MAIN = `
  async function main() {
    const url = "${url}";
    const endue = await Endue.connect({ url, auth: { apiKey: "sk_sandbox" } });
    const { items } = await endue.agents.list();
    const turn = await endue.agents.ask({ agent_id: items[0].id, input: "안녕 😀" });
    await endue.close();
    const identity = await Identity.fromJwk(${JSON.stringify(identity.private_jwk)}, { did: "${identity.did}", keyId: "${identity.key_id}" });
    await (await Endue.connect({ url, auth: identity })).spaces.list();
    const auth = oauth({ grant: "client_credentials", clientId: "${client.client_id}", clientSecret: "${client.client_secret}" });
    await (await Endue.connect({ url, auth })).outputs.list();
    await (await Endue.connect({ url, auth: { apiKey: "sk_sandbox" }, fetch: sandbox() })).agents.list();
    const isShared = await Identity.fromPem("").catch((error) => error instanceof McpError);
    return turn.output_text.includes("안녕 😀") && isShared ? "${EXPECTED}" : "wrong";
  }`;
const show = (outcome) => `${outcome}.catch(String).then((text) => (document.title = text));`;
const page = (script) =>
  `<!doctype html><meta charset="utf-8"><script type="module" src="${script}"></script>`;

await write("print.mjs", `${byName("endue-client")}${MAIN} console.log(await main());`);
await write(
  "print.cjs",
  `${imports((names, entry) => `const { ${names} } = require("endue-client${entry}");`)}${MAIN} main().then(console.log);`,
);
await write("app.js", `${byName("endue-client")}${MAIN}${show("main()")}`);
await write("index.html", page("./app.js"));
const origin = await serveFolder(folder, {
  "content-security-policy":
    "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self' http://localhost:* http://127.0.0.1:*",
});

async function assertPageWorks(address) {
  const tab = await browser.newPage();
  const complaints = [];
  tab.on("console", (message) => /Content Security/.test(message.text()) && complaints.push(message.text()));
  await tab.goto(address);
  while (!(await tab.title())) await tab.waitForTimeout(50);
  assert.deepEqual([await tab.title(), complaints], [EXPECTED, []]);
  await tab.close();
}

for (const [runtime, [command, ...flags]] of Object.entries(RUNTIMES)) {
  for (const script of runtime.startsWith("Node") ? ["print.mjs", "print.cjs"] : ["print.mjs"]) {
    test(`${runtime}, ${script === "print.mjs" ? "import" : "require"}`, { timeout: 60_000 }, async () => {
      assert.equal((await run(command, [...flags, script], QUIET)).stdout.trim(), EXPECTED);
    });
  }
}

test("a plain module script, under a CSP without unsafe-eval", { timeout: 60_000 }, async () => {
  await write("plain.js", `${BY_PATH}${MAIN}${show("main()")}`);
  await write("plain.html", page("plain.js"));
  await assertPageWorks(`${origin}/plain.html`);
});

test("a page whose server does not know wasm's media type", { timeout: 60_000 }, async (t) => {
  const ignorant = await serve(async (request) => {
    const response = await fetch(origin + new URL(request.url).pathname);
    return request.url.endsWith(".wasm") ? new Response(response.body) : response;
  });
  t.after(ignorant.close);
  await assertPageWorks(new URL("/plain.html", ignorant.url).href);
});

test("a Web Worker", { timeout: 60_000 }, async () => {
  await write("worker.js", `${BY_PATH}${MAIN} main().catch(String).then((text) => postMessage(text));`);
  await write(
    "spawn.js",
    `new Worker("worker.js", { type: "module" }).onmessage = ({ data }) => (document.title = data);`,
  );
  await write("spawn.html", page("spawn.js"));
  await assertPageWorks(`${origin}/spawn.html`);
});

test("Vite, serving", { timeout: 120_000 }, async (t) => {
  const vite = await createVite({ root: folder, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  t.after(() => vite.close());
  await assertPageWorks((await vite.listen()).resolvedUrls.local[0]);
});

test("Vite, building", { timeout: 120_000 }, async () => {
  assert.equal((await run("vite", ["build", "--base=./", "--outDir=vite", "--logLevel=warn"])).stderr, "");
  await assertPageWorks(`${origin}/vite/index.html`);
});

test("webpack", { timeout: 120_000 }, async () => {
  const settings = {
    mode: "production",
    context: folder,
    entry: "./app.js",
    output: { path: join(folder, "dist") },
  };
  const stats = await new Promise((resolve) => webpack(settings, (_, stats) => resolve(stats)));
  assert.deepEqual(stats.toJson().errors, []);
  await write("webpack.html", '<!doctype html><meta charset="utf-8"><script src="dist/main.js"></script>');
  await assertPageWorks(`${origin}/webpack.html`);
});

test("esbuild, by the inline entries", { timeout: 120_000 }, async () => {
  await write("inline.js", `${byName("endue-client/inline")}${MAIN}${show("main()")}`);
  await run("esbuild", ["inline.js", "--bundle", "--outfile=esbuild.js"]);
  await write("esbuild.html", page("esbuild.js"));
  await assertPageWorks(`${origin}/esbuild.html`);

  await run("esbuild", ["print.mjs", "--bundle", "--platform=node", "--format=esm", "--outfile=lost.mjs"]);
  await assert.rejects(run("node", ["lost.mjs"]), /import from "endue-client\/inline"/);
});

test(
  "workerd, with requests at once that share a connection and a sign-in",
  { timeout: 120_000 },
  async (t) => {
    const worker = await runInWorkerd(
      t,
      { folder, write },
      `${byName("endue-client")}${MAIN}
    let guest;
    async function shared() {
      const name = { did: "${identity.did}", keyId: "${identity.key_id}" };
      guest ??= await Endue.connect({ url: "${url}", auth: await Identity.fromJwk(${JSON.stringify(identity.private_jwk)}, name) });
      return (await guest.spaces.list()).spaces[0].space_id;
    }
    export default { fetch: async (request) => new Response(await (request.method === "GET" ? main() : shared()).catch(String)) };`,
    );
    const ask = (count, method) =>
      Promise.all(
        Array.from({ length: count }, async () => (await worker.fetch("http://edge/", { method })).text()),
      );
    assert.deepEqual(await ask(3, "GET"), Array(3).fill(EXPECTED));

    await ask(1, "POST");
    await server.sandbox.expireTokens();
    await server.sandbox.inject({ path: "/api/v1/agent-registry/anp/auth", delayMs: 300 });
    assert.deepEqual(await ask(5, "POST"), Array(5).fill("spc_launch"));
  },
);
