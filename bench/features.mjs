// The package's other features, each at one size and at ten times that size, beside a floor.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { connect, Endue } from "endue-client";
import { canonicalize, Identity, verifyCard } from "endue-client/identity";
import { oauth } from "endue-client/oauth";
import { figure, median, table } from "./report.mjs";

const url = "https://memory.example/mcp";
const identity = await Identity.generate({ did: "did:web:memory.example", keyId: "k" });
const nodeKey = crypto.createPrivateKey(identity.privatePem());
const skills = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `s${n}`,
    name: "번역",
    description: "문서를 옮깁니다",
    tags: ["a"],
  }));
const cardOf = (count) => ({ name: "n", description: "d", url, skills: skills(count) });
const sorted = (_, value) =>
  value?.constructor === Object ? Object.fromEntries(Object.entries(value).sort()) : value;

/** A fetch that answers each tool call with `dataFor(arguments)`, and does what the floor does too. */
const serving =
  (dataFor, tools) =>
  async (_, { body }) => {
    const { id, method, params } = JSON.parse(body);
    const result =
      method === "tools/call"
        ? { structuredContent: dataFor(params.arguments) }
        : { protocolVersion: "2025-06-18", tools };
    return Response.json({ id, result });
  };
const bare = async (fetch, args) =>
  (
    await (
      await fetch(url, {
        method: "POST",
        body: JSON.stringify({ id: 1, method: "tools/call", params: { arguments: args } }),
      })
    ).json()
  ).result.structuredContent;
const endueOn = (fetch, auth) => Endue.connect({ url, fetch, auth, requestsPerMinute: 1e9 });

/** Each gives the feature and its floor, for an input of a given size. */
const FEATURES = {
  "canonical JSON, 20 skills": [
    20,
    (size) => [() => canonicalize(cardOf(size)), () => JSON.stringify(cardOf(size), sorted)],
  ],
  "sign a card, 20 skills": [
    20,
    (size) => [
      () => identity.signCard(cardOf(size)),
      () => [1, 2].map(() => crypto.sign(null, Buffer.from(JSON.stringify(cardOf(size), sorted)), nodeKey)),
    ],
  ],
  "verify a card, 20 skills": [
    20,
    async (size) => {
      const [card, text] = [
        await identity.signCard(cardOf(size)),
        () => Buffer.from(JSON.stringify(cardOf(size), sorted)),
      ];
      const signature = crypto.sign(null, text(), nodeKey);
      return [
        () => verifyCard(card, identity.publicJwk()),
        () => crypto.verify(null, text(), nodeKey, signature),
      ];
    },
  ],
  "walk 500 outputs": [
    500,
    async (total) => {
      const fetch = serving(({ page = 1 }) => ({
        total,
        items: Array.from({ length: 50 }, (_, n) => ({ output_id: `out_${page}_${n}`, path: "/a" })),
      }));
      const endue = await endueOn(fetch);
      const floor = async () => {
        const all = [];
        for (let page = 1; all.length < total; page++) all.push(...(await bare(fetch, { page })).items);
        return all;
      };
      return [async () => (await Array.fromAsync(endue.outputs.list())).length === total, floor];
    },
  ],
  "read 400,000 characters": [
    400_000,
    async (length) => {
      const piece = "가나다 abcd😀".repeat(4000);
      const fetch = serving(({ offset = 0 }) => ({
        text: piece,
        next_offset: offset + 40_000 < length ? offset + 40_000 : null,
      }));
      const endue = await endueOn(fetch);
      const floor = async () => {
        const pieces = [];
        for (let offset = 0; offset < length; offset += 40_000)
          pieces.push((await bare(fetch, { offset })).text);
        return pieces.join("");
      };
      return [async () => (await endue.outputs.readText("o")).length === length, floor];
    },
  ],
  "save 90 KB": [
    90_000,
    async (size) => {
      const [fetch, file] = [
        serving(() => ({ created: true })),
        { path: "/a.md", content: "line of text\n".repeat(size / 13) },
      ];
      const endue = await endueOn(fetch, { apiKey: "a-long-enough-key" });
      return [() => endue.outputs.save(file), () => bare(fetch, file)];
    },
  ],
  "check 500 items against a schema": [
    500,
    async (size) => {
      const text = { type: "string" };
      const items = {
        type: "object",
        required: ["id"],
        properties: { id: text, name: text, description: text, tags: { items: text } },
      };
      const fetch = serving(
        () => ({ items: skills(size) }),
        [{ name: "t", outputSchema: { properties: { items: { items } } } }],
      );
      const mcp = await connect(url, { fetch, protocol: "2025-06-18" });
      await mcp.tools();
      return [async () => !(await mcp.call("t")).issues, () => bare(fetch, {})];
    },
  ],
  "10 calls with an OAuth token": [
    10,
    async (calls) => {
      const stored = JSON.stringify({
        version: 1,
        tokens: { access: "token", scope: "", client: { server: {}, client_id: "c", auth_method: "none" } },
      });
      const fetch = serving(() => ({ items: [] }));
      const endue = await endueOn(fetch, oauth({ storage: { getItem: () => stored } }));
      const repeat = (call) => () => Promise.all(Array.from({ length: calls }, call));
      return [repeat(() => endue.agents.list()), repeat(() => bare(fetch, {}))];
    },
  ],
};

async function milliseconds(work) {
  const started = performance.now();
  assert.ok(await work());
  return performance.now() - started;
}

export async function measure() {
  const rows = [];
  for (const [label, [size, prepare]] of Object.entries(FEATURES)) {
    const cells = [label];
    for (const scale of [1, 10]) {
      const [feature, floor] = await prepare(size * scale);
      const rounds = [];
      for (let round = 0; round < 61; round++)
        rounds.push([await milliseconds(feature), await milliseconds(floor)]);
      const warm = rounds.slice(20);
      cells.push(
        figure(median(warm.map(([ours]) => ours))),
        median(warm.map(([ours, least]) => ours / least)).toFixed(1),
      );
    }
    rows.push(cells);
  }
  return table(["", "ms", "÷ floor", "ms at 10×", "÷ floor"], rows);
}
