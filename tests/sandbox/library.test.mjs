import assert from "node:assert/strict";
import { test } from "node:test";
import { agentId, open } from "./support.mjs";

const library = async (t, options) => (await open(t, options)).connect("sbx_oauth_demo");

for (const offsetUnit of ["utf16", "codePoints", "bytes"]) {
  test(`a long output is read whole when offsets count ${offsetUnit}`, async (t) => {
    const { call, raw } = await library(t, { offsetUnit });
    const content = `${"a".repeat(39_999)}😀${"한\uFDD0😀".repeat(20_000)}`;
    const { output_id } = await call("save_output", { path: "/long.txt", content });

    const pieces = [];
    for (let offset = 0; offset !== undefined;) {
      const result = await raw("read_output", { output_id, offset });
      assert.deepEqual(JSON.parse(result.content[0].text), result.structuredContent);
      pieces.push(result.structuredContent.text);
      offset = result.structuredContent.next_offset;
    }
    assert.ok(pieces.join("") === content);
    assert.equal(pieces[0].isWellFormed(), offsetUnit !== "utf16");
  });
}

test("saving never overwrites unless told to", async (t) => {
  const { call } = await library(t);
  const first = await call("save_output", { path: "/notes/a.md", content: "one" });
  assert.deepEqual([first.created, first.content_type], [true, "text/markdown"]);
  await assert.rejects(call("save_output", { path: "/notes/a.md", content: "two" }), /409/);
  const second = await call("save_output", { path: "/notes/a.md", content: "two", overwrite: true });
  assert.deepEqual([second.created, second.output_id], [false, first.output_id]);
  assert.equal((await call("read_output", { output_id: first.output_id })).text, "two");
  assert.equal((await call("list_outputs")).items[0].path, "/notes/a.md");
  await assert.rejects(call("save_output", { path: "/big.txt", content: "x".repeat(1e6) }), /413/);
});

test("outputs are filtered and paged, and images come as image blocks", async (t) => {
  const { call, raw } = await library(t, { bulk: true });
  const last = await call("list_outputs", { path: "/archive/", limit: 50, page: 100 });
  assert.deepEqual([last.total, last.items.length], [5000, 50]);
  assert.ok((await call("list_outputs", { query: "LARGE" })).items[0].size_bytes >= 900_000);
  assert.equal((await call("list_outputs", { agent_id: agentId(5) })).total, 1);

  const [{ output_id }] = (await call("list_outputs", { path: "/images/" })).items;
  const image = (await raw("read_output", { output_id })).content[1];
  assert.equal(Buffer.from(image.data, "base64").subarray(1, 4).toString(), "PNG");
});

test("knowledge is searched per agent, best first", async (t) => {
  const { call } = await library(t);
  const { results } = await call("search_knowledge", { agent_id: agentId(1), query: "refund payment" });
  assert.match(results[0].excerpt, /payment method/);
  assert.ok(results[0].score > results[1].score);
  assert.deepEqual(await call("search_knowledge", { agent_id: agentId(2), query: "refund" }), {
    results: [],
  });
});

test("assumed names can be changed, while confirmed ones stay", async (t) => {
  const { call } = await library(t, { renamedFields: true });
  assert.deepEqual(Object.keys(await call("list_outputs")).sort(), ["items", "limit_v2", "page_v2", "total"]);
});

test("hostile text reaches what people read, and leaves ids usable", async (t) => {
  const { call, client } = await library(t, { hostile: true });
  const [file] = (await call("list_outputs")).items;
  assert.match(file.path, /<script>.*\/sandbox\/beacon.*\u202E/);
  assert.match((await call("read_output", { output_id: file.output_id })).url, /^javascript:/);
  await assert.rejects(call("read_output", { output_id: "none" }), /<script>/);
  const [tool] = (await client.listTools()).tools;
  assert.deepEqual([tool.name, tool.description.includes("<script>")], ["list_agents", true]);
});
