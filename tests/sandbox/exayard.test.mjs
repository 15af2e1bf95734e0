import assert from "node:assert/strict";
import { test } from "node:test";
import { open } from "./support.mjs";

async function exayard(t, options) {
  const { connect, settings, post } = await open(t, options);
  const url = settings.exayard;
  const as = (key, company) =>
    connect(key, { url, headers: company && { "exayard-organization-id": company } });
  return { as, url, post };
}

test("a key for several companies must name one, and sees what that one grants", async (t) => {
  const { as } = await exayard(t);
  const { call } = await as("exa_live_sandbox_multi");
  await assert.rejects(call("list_projects"), /Name a company/);
  assert.equal((await call("list_projects", { organizationId: "org_harbor" })).items.length, 2);

  const harbor = await as("exa_app_sandbox", "org_harbor");
  assert.ok((await harbor.client.listTools()).tools.every((tool) => tool.annotations.readOnlyHint));
  await assert.rejects(harbor.call("create_project", { name: "New" }), /insufficient_scope/);
  await assert.rejects((await as("ak_sandbox", "org_harbor")).call("list_projects"), /403/);
});

test("projects keep state and are listed by cursor", async (t) => {
  const { call } = await (await exayard(t)).as("exa_live_sandbox");
  const { id } = await call("create_project", { name: "새 현장" });
  await call("archive_project", { projectId: id });
  const all = [];
  for (let cursor; cursor !== null;) {
    const page = await call("list_projects", { cursor });
    all.push(...page.items);
    cursor = page.next_cursor;
  }
  assert.deepEqual([all.length, all.at(-1).name, all.at(-1).status], [46, "새 현장", "archived"]);
});

test("a result over 60,000 characters is truncated and says so", async (t) => {
  const { call } = await (await exayard(t)).as("exa_live_sandbox");
  const result = await call("search_products", { limit: 1000 });
  assert.deepEqual(Object.keys(result).sort(), ["_hint", "_truncated", "items"]);
  assert.ok(JSON.stringify(result).length <= 60_000 && result.items.length > 500);
});

test("the catalog can be as long as the real one, and there are prompts", async (t) => {
  const { as, url, post } = await exayard(t, { exayardTools: 124 });
  const { client } = await as("exa_live_sandbox");
  assert.equal(new Set((await client.listTools()).tools.map((tool) => tool.name)).size, 124);
  const { prompts } = await client.listPrompts();
  const { messages } = await client.getPrompt({ name: prompts[3].name, arguments: { projectId: "prj_1" } });
  assert.match(messages[0].content.text, /prj_1/);

  const { capabilities } = await (await fetch(new URL("/.well-known/mcp.json", url))).json();
  assert.deepEqual(Object.keys(capabilities), ["prompts", "tools"]);
  const refused = await post("wrong", {}, { url });
  assert.match(refused.headers.get("www-authenticate"), /^Bearer realm="Exayard MCP", resource_metadata=/);
});
