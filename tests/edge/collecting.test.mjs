// The Rust host's `collect` and `release`, against the local relay.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { buildExample } from "../../scripts/wasm.mjs";
import { startLocalServer } from "../support/local-server.mjs";
import { until, upstream } from "./support.mjs";

const folder = buildExample("endue-fetch", "collecting");
const host = await import(join(folder, "index.js"));
host.initSync({ module: readFileSync(join(folder, "index_bg.wasm")) });
const server = await startLocalServer();
after(() => server.close());
const relay = `${server.url}/relay`;
const ask = (name, order) => new Promise((done) => host[name]({ relay, ...order, done }));

test("collecting gives what sending gave, until the reply is released", async (t) => {
  const target = await upstream(t, ({ url }, response) =>
    url === "/drop" ? response.destroy() : response.writeHead(Number(url.slice(1))).end("said"),
  );
  const absent = await upstream(t);
  absent.close();
  const outcomes = {
    [`${target.url}/200`]: "200 said",
    [`${target.url}/503`]: "503 said",
    [`${target.url}/drop`]: "failure, may have run",
    [absent.url]: "failure, did not run",
  };
  for (const [url, outcome] of Object.entries(outcomes)) {
    const id = randomUUID();
    assert.equal(await ask("collect", { id }), "nothing");
    assert.deepEqual([await ask("send", { id, url }), await ask("collect", { id })], [outcome, outcome]);
    host.release(relay, id);
    await until(async () => (await ask("collect", { id })) === "nothing");
  }
  assert.equal(target.seen.length, 3);
});

test("a failure of the request to collect is never taken for the write's outcome", async (t) => {
  const answers = [
    (response) => response.writeHead(403, { "relay-error": "refused" }).end("No."),
    (response) => response.writeHead(502, { "relay-error": "lost" }).end("Interrupted."),
    (response) => response.writeHead(200).end("<p>Sign in to this Wi-Fi"),
    (response) => response.destroy(),
  ];
  for (const answer of answers) {
    const impostor = await upstream(t, (_, response) => answer(response));
    assert.match(await ask("collect", { id: randomUUID(), relay: impostor.url }), /^not asked/);
    assert.deepEqual(
      impostor.seen.map(({ headers }) => headers["relay-url"]),
      [undefined],
    );
  }
});
