import assert from "node:assert/strict";
import { test } from "node:test";
import { Exayard } from "endue-client";
import { sandbox } from "endue-client/sandbox";
import { failure, scripted, text } from "../support/scripted.mjs";

async function setUp(apiKey, options) {
  const fetch = sandbox();
  const exayard = await Exayard.connect({
    url: "https://exayard.example/mcp",
    fetch,
    auth: { apiKey },
    ...options,
  });
  const sent = async (tool) => (await fetch.requests()).filter((request) => request.tool === tool).length;
  return { fetch, exayard, sent };
}

test("each kind of key gets in, with no probe and no tool list", async () => {
  for (const [apiKey, organizationId] of [
    ["exa_live_sandbox"],
    ["ak_sandbox"],
    ["exa_app_sandbox", "org_northside"],
  ]) {
    const { fetch, exayard } = await setUp(apiKey, { organizationId });
    assert.ok((await exayard.call("list_projects")).data.items.length > 0);
    assert.deepEqual(
      (await fetch.requests()).map(({ rpc }) => rpc),
      ["initialize", "notifications/initialized", "tools/call"],
    );
  }
});

test("the company is named by header or argument, and changing it fetches its tools", async () => {
  const { exayard } = await setUp("exa_live_sandbox_multi");
  const firstProject = async (args) => (await exayard.call("list_projects", args)).data.items[0].id;
  assert.match(await firstProject({ organizationId: "org_harbor" }), /harbor/);
  for (const [company, canCreate] of [
    ["northside", true],
    ["harbor", false],
  ]) {
    const tools = await exayard.setOrganization(`org_${company}`);
    assert.equal(
      tools.some(({ name }) => name === "create_project"),
      canCreate,
    );
    assert.ok((await firstProject()).includes(company));
  }
  assert.equal((await failure(exayard.setOrganization("org\r\nX: 1"))).code, "invalid_input");
});

test("capabilities and prompts", async () => {
  const { fetch, exayard } = await setUp("exa_live_sandbox");
  assert.match(JSON.stringify(await exayard.capabilities()), /prompts/);
  assert.equal((await fetch.requests()).at(-1).headers.authorization, undefined);
  const prompts = await exayard.prompts();
  assert.equal(prompts.length, 4);
  assert.ok((await exayard.prompt(prompts[0].name, { projectId: "prj_northside_1" })).messages.length > 0);
});

test("reads run, and the rest ask", async () => {
  const asked = [];
  const approve = ({ name, destructive }) => (asked.push([name, destructive]), !destructive);
  const { exayard, sent } = await setUp("exa_live_sandbox", { approve });
  const projectId = (await exayard.call("list_projects")).data.items[0].id;
  await exayard.call("level_quotes", { projectId });
  await exayard.call("create_project", { name: "Depot" });
  assert.equal((await failure(exayard.call("archive_project", { projectId }))).code, "forbidden");
  assert.deepEqual(
    [asked, await sent("archive_project")],
    [
      [
        ["create_project", false],
        ["archive_project", true],
      ],
      0,
    ],
  );
});

test("after a fault, annotations win, names fill their gaps, and the rest are writes", async (t) => {
  const tools = {
    level_quotes: [{ readOnlyHint: true }, 2],
    get_bare: [undefined, 2],
    update_bare: [undefined, 2],
    update_counter: [{ idempotentHint: false }, 1],
    get_next_number: [{ readOnlyHint: false }, 1],
    export_bare: [undefined, 1],
  };
  const sent = (name) => server.named("tools/call").filter(({ params }) => params.name === name).length;
  const server = await scripted(t, {
    "tools/list": () => ({
      tools: Object.entries(tools).map(([name, [annotations]]) => ({ name, annotations })),
    }),
    "tools/call": ({ params, drop }) => (sent(params.name) === 1 ? drop() : text("done")),
  });
  for (const [name, [, expected]] of Object.entries(tools)) {
    const exayard = await Exayard.connect({ url: server.url });
    const isUnknown = await exayard.call(name).then(
      () => false,
      (error) => error.outcomeUnknown,
    );
    assert.deepEqual([name, sent(name), isUnknown], [name, expected, expected === 1]);
  }
});

test("a truncated result is flagged, and iterating still gives every item once", async () => {
  const { exayard } = await setUp("exa_live_sandbox");
  const { truncated, hint, data } = await exayard.call("search_products", { limit: 1000 });
  assert.deepEqual([truncated, hint], [true, data._hint]);
  const [large, small] = await Promise.all(
    [1000, 50].map((limit) => Array.fromAsync(exayard.items("search_products", { limit }))),
  );
  assert.ok(small.length > data.items.length);
  assert.deepEqual(large, small);
});

test("truncation is found wherever it is marked, and a page that stays truncated is an error", async (t) => {
  const mark = { _truncated: true, _hint: "Page it" };
  const server = await scripted(t, {
    "tools/call": ({ params }) => params.arguments.result ?? { structuredContent: mark },
  });
  const exayard = await Exayard.connect({ url: server.url });
  const marked = [
    { _meta: mark },
    mark,
    text(JSON.stringify(mark)),
    text('{"items":[1, … "_truncated": true'),
  ];
  for (const result of marked) assert.equal((await exayard.call("list_x", { result })).truncated, true);
  const quoting = text(JSON.stringify({ note: { _truncated: true } }));
  assert.equal((await exayard.call("list_x", { result: quoting })).truncated, undefined);
  assert.match((await failure(Array.fromAsync(exayard.items("list_x")))).message, /incomplete.*Page it/);
});

test("a call and a walk stay in the company in which they began", async () => {
  const approval = Promise.withResolvers();
  const { exayard } = await setUp("exa_live_sandbox_multi", {
    organizationId: "org_northside",
    approve: () => approval.promise,
  });
  const walk = exayard.items("list_projects");
  const first = await walk.next();
  const created = exayard.call("create_project", { name: "Depot" });
  await exayard.setOrganization("org_harbor");
  approval.resolve(true);
  const projects = [(await created).data, first.value, ...(await Array.fromAsync(walk))];
  assert.ok(
    projects.length > 40 && projects.every(({ organizationId }) => organizationId === "org_northside"),
  );
});

test("items without ids are not doubled by an empty or a repeated cursor", async (t) => {
  const server = await scripted(t, {
    "tools/call": ({ params }) => ({
      structuredContent: { items: [1, 1], next_cursor: params.arguments.next },
    }),
  });
  const exayard = await Exayard.connect({ url: server.url });
  for (const next of ["", "again"])
    assert.deepEqual(await Array.fromAsync(exayard.items("list_x", { next })), [1, 1]);
});
