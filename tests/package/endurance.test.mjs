import assert from "node:assert/strict";
import { test } from "node:test";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { Endue } from "endue-client";
import { failure, text } from "../support/scripted.mjs";

setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

let wasmMemory;
WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = new Instance(...args);
    wasmMemory = instance.exports.memory;
    return instance;
  },
});

/** Answers at once, except the agent "silent", which never answers and ignores the signal. */
async function fetch(_, { body }) {
  const { id, method, params } = JSON.parse(body);
  const agent = params?.arguments?.agent_id;
  if (agent === "silent") return new Promise(() => {});
  const result =
    method === "initialize"
      ? { protocolVersion: "2025-06-18" }
      : { ...text(`{"id":"${agent}"}`), isError: agent === "bad" };
  return Response.json({ id, result });
}
const open = () => Endue.connect({ url: "https://memory.example/mcp", fetch });

test("100,000 calls, with aborts and failures among them, leave memory level", async () => {
  const longLived = new AbortController();
  async function fiftyCalls() {
    const [endue, controller] = [await open(), new AbortController()];
    const silent = Array.from({ length: 5 }, () => failure(endue.agents.get("silent", controller)));
    const bad = Array.from({ length: 5 }, () => failure(endue.agents.get("bad")));
    const good = await Promise.all(
      Array.from({ length: 40 }, (_, n) => endue.agents.get(`a${n}`, longLived)),
    );
    controller.abort("stop");
    assert.deepEqual(
      [good[39].id, await silent[4], (await Promise.all(bad))[4].code],
      ["a39", "stop", "tool"],
    );
    await endue.close();
  }
  async function usageAfter(calls) {
    for (let made = 0; made < calls; made += 50) await fiftyCalls();
    for (let round = 0; round < 3; round++)
      await new Promise((resolve) => setTimeout(resolve, 10)).then(() => collect());
    return { wasm: wasmMemory.buffer.byteLength, heap: process.memoryUsage().heapUsed };
  }
  const [early, late] = [await usageAfter(10_000), await usageAfter(90_000)];
  assert.equal(late.wasm, early.wasm);
  assert.ok(late.heap - early.heap < 1.5e6, `the heap grew by ${late.heap - early.heap} bytes`);
});

test("a fault inside wasm rejects the pending calls and the later ones", async (t) => {
  const endue = await open();
  const pending = failure(endue.agents.get("silent", { timeoutMs: 2000 }));
  t.mock.method(crypto, "getRandomValues", assert.fail);
  const errors = [
    await failure(endue.spaces.post({ space_id: "s", room_id: "r", text: "t" })),
    await pending,
  ];
  errors.push(await failure(endue.agents.get("a")));
  assert.deepEqual(
    errors.map(({ code }) => code),
    ["internal", "internal", "internal"],
  );
});
