// Seeded properties of the reading that is done on JavaScript's side, or that depends on it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "endue-client";
import { failure } from "../support/scripted.mjs";
import { seeded } from "../support/seeded.mjs";

const { pick, several, upTo } = seeded(3);
const resume = await (async () => {
  const fetch = async () => Response.json({ id: 1, result: { protocolVersion: "2025-11-25" } });
  return (await connect("https://memory.example/mcp", { fetch, protocol: "2025-11-25" })).snapshot();
})();
const answeredBy = (respond) =>
  connect("https://memory.example/mcp", { resume, fetch: async (_, { body }) => respond(body) });

const digits = () => `${1 + upTo(8)}${several(25, () => upTo(9)).join("")}`;
const string = () =>
  several(6, () => pick(['"', "\\", ",", ":", "[", " ", "한", "😀", "\n", digits()])).join("");
function value(depth = 3) {
  const integer = () => {
    const exact = BigInt(pick(["", "-"]) + digits());
    return Number.isSafeInteger(Number(exact)) ? Number(exact) : exact;
  };
  const leaves = [string, integer, () => pick([null, true, 1e21, 0.12345678901234566])];
  const branches = [
    () => several(4, () => value(depth - 1)),
    () => Object.fromEntries(several(4, () => [string(), value(depth - 1)])),
  ];
  return pick(depth > 0 ? [...leaves, ...branches] : leaves)();
}

function inPieces(text) {
  const bytes = new TextEncoder().encode(text);
  const pieces = [];
  for (let start = 0; start < bytes.length; start += pieces.at(-1).length)
    pieces.push(bytes.subarray(start, start + 1 + upTo(40)));
  return ReadableStream.from(pieces);
}

test("any value comes back exactly, as JSON or as an event, however its bytes are cut", async () => {
  const mcp = await answeredBy((body) => {
    const reply = body
      .replace('"method":"tools/call",', "")
      .replace('"params"', '"result"')
      .replace('"arguments"', '"structuredContent"');
    const ending = pick(["\n", "\r", "\r\n", undefined]);
    if (!ending) return new Response(inPieces(reply));
    return new Response(inPieces(`: hi${ending}data:${reply}${ending}${ending}`), {
      headers: { "content-type": "text/event-stream" },
    });
  });
  for (let round = 0; round < 2000; round++) {
    const sent = { v: value() };
    assert.deepEqual((await mcp.call("t", sent)).data, sent);
  }
});

test("any rate-limit header gives a sane wait", async () => {
  const words = [
    "1",
    "30",
    "-",
    ".",
    "5",
    " ",
    ",",
    ";",
    "t=",
    "reset=",
    "9".repeat(20),
    "Mon, 01 Jan 2091 00:00:00 GMT",
    "e",
  ];
  const header = () => [
    pick(["retry-after", "ratelimit", "x-ratelimit-reset"]),
    several(4, () => pick(words)).join(""),
  ];
  const mcp = await answeredBy(() => new Response(null, { status: 429, headers: several(2, header) }));
  for (let round = 0; round < 1000; round++) {
    const { code, retryAfterMs, outcomeUnknown } = await failure(mcp.call("t", {}, { timeoutMs: 999 }));
    assert.deepEqual(
      [code, outcomeUnknown, Number.isSafeInteger(retryAfterMs) && retryAfterMs >= 0],
      ["rate_limited", false, true],
    );
  }
});
