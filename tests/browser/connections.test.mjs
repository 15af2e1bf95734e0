import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  callsOf,
  downloaded,
  eventually,
  field,
  inspect,
  link,
  openApp,
  openSandbox,
  see,
} from "../support/browser.mjs";
import { serve } from "../support/serve.mjs";
import { addConnection, answering, choose, result, tab } from "./console-steps.mjs";

const SANDBOX = { service: "Exayard sandbox" };
const firstColumn = (page) => result(page).locator("tbody td:first-child").allInnerTexts();

async function changeCompany(page, id) {
  await page.getByRole("button", { name: "Company:" }).click();
  await field(page, "Company id").fill(id);
  await button(page, "Change").click();
  await see(page, `Company: ${id}`);
}

test("Exayard: OAuth sign-in from the first screen, through a reload, and a change of company", async (t) => {
  const { page, sandbox } = await openApp(t);
  await button(page, "Exayard or another MCP server").click();
  await addConnection(page, { ...SANDBOX, oauth: true, Company: "org_northside" });
  await button(page, "Sign in").click();
  await page.getByText("Deny", { exact: true }).click();
  await see(page, "step 3 of 4: consent");
  await button(page, "Sign in").click();
  await page.getByText("Allow", { exact: true }).click();
  await see(page, "Connected");
  await see(page, "Simulated.");
  await page.reload();

  await choose(page, "list_projects");
  await button(page, "Run").click();
  await result(page).getByRole("table").waitFor();
  const before = await firstColumn(page);
  await see(page, /\d+ requests left/);
  await changeCompany(page, "org_harbor");
  await result(page).waitFor({ state: "detached" });
  await button(page, "Run").click();
  await result(page).getByRole("table").waitFor();
  assert.notDeepEqual(await firstColumn(page), before);
  const lists = (await sandbox.requests()).filter((request) => request.rpc === "tools/list");
  assert.equal(lists.at(-1).headers["exayard-organization-id"], "org_harbor");

  await tab(page, "Prompts");
  await see(page, "4 of 4 prompts");
  await link(page, "Connections").click();
  await button(page, "Sign out").click();
  await button(page.locator(".card").last(), "Connect").click();
  await see(page, "Not signed in");
});

test("a client of one's own signs in without registering, and Traffic lists the sign-in's requests", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { skipConsent: true } });
  await addConnection(page, {
    ...SANDBOX,
    oauth: true,
    Company: "org_northside",
    "Client id": "sandbox-app",
  });
  await sandbox.inject({ path: "/token", status: 400 });
  await button(page, "Sign in").click();
  await see(page, "step 4 of 4");
  await tab(page, "Traffic");
  await button(page, "Trouble").click();
  await see(page.locator(".traffic > li", { hasText: /sign-in POST .*\/token/ }), "400");

  await tab(page, "Tools");
  await button(page, "Sign in").click();
  await see(page, "Connected");
  assert.ok(!(await sandbox.requests()).some(({ path }) => path.includes("register")));
});

test("a registration that fails names its step", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await addConnection(page, { ...SANDBOX, oauth: true });
  await sandbox.inject({ path: "/register", status: 403 });
  await button(page, "Sign in").click();
  await see(page.getByRole("alert"), "step 2 of 4");
});

test("a fourth open connection closes the oldest, which opens again when it is used", async (t) => {
  const { page } = await openSandbox(t);
  const { url } = await answering(t, { "tools/list": { tools: [] } });
  for (const Name of ["First", "Second", "Third", "Fourth"]) {
    await addConnection(page, { Name, Address: url });
    await see(page, "0 of 0 tools");
  }
  const standings = () => page.locator(".card .badge", { hasText: /connected/i }).allInnerTexts();
  await link(page, "Connections").click();
  await eventually(standings, ["Not connected", "Connected", "Connected", "Connected"]);
  await link(page.locator(".card", { hasText: "First" }), "Open console").click();
  await see(page, "0 of 0 tools");
  await link(page, "Connections").click();
  await eventually(standings, ["Connected", "Not connected", "Connected", "Connected"]);
});

test("Exayard by key: 124 tools, pages, truncation, CSV, and writes that ask first", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { exayardTools: 124 } });
  await addConnection(page, SANDBOX);
  await see(page, "124 of 124 tools");
  await choose(page, "search_products");
  await field(page, "limit").fill("3");
  await button(page, "Run").click();
  await result(page).getByRole("table").waitFor();
  const first = await firstColumn(page);
  await inspect(page, "console-table");
  await button(page, "Next page").click();
  await eventually(async () => new Set([...first, ...(await firstColumn(page))]).size, 6);
  const csv = await downloaded(page, () => button(page, "CSV").click());
  assert.deepEqual([csv.name, csv.text.trim().split("\n").length], ["search-products.csv", 4]);
  assert.equal(JSON.parse((await downloaded(page, () => button(page, "JSON").click())).text).items.length, 3);
  await field(page, "JSON").fill('{"limit": 1000}');
  await button(page, "Run").click();
  await see(result(page), /cut this result short\. \w+/);

  await choose(page, "create_project");
  await field(page, "name").fill("Depot");
  await button(page, "Run").click();
  await see(page.getByRole("dialog"), '"Depot"');
  await button(page, "Cancel").click();
  assert.deepEqual(await callsOf(sandbox, "create_project"), []);
  await button(page, "Run").click();
  await button(page, "Run it").click();
  await see(result(page), "Depot");

  await choose(page, "archive_project");
  await field(page, "projectId").fill("prj_none");
  await button(page, "Run").click();
  assert.ok(await button(page, "Run it").isDisabled());
  await inspect(page, "console-approval");
  await page.getByLabel("I understand").check();
  await button(page, "Run it").click();
  await result(page).getByRole("alert").waitFor();

  await tab(page, "History");
  await button(page.locator(".entry", { hasText: "create_project" }), "Replay").click();
  await button(page, "Run it").waitFor();
  assert.equal((await callsOf(sandbox, "create_project")).length, 1);
});

test("Endue in the console uses each tool's own credential, and shows its budget and waits", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/console" });
  await see(page, /\d+ of 100 requests left/);
  await choose(page, "list_live_agents");
  await sandbox.inject({ tool: "list_live_agents", status: 429, retryAfter: 3 });
  await button(page, "Run").click();
  await see(page, "Next request in");
  await result(page).getByRole("table").waitFor();
  await tab(page, "Traffic");
  await button(page, "Trouble").click();
  // The 401 is the challenge with which DID sign-in begins.
  await eventually(() => page.locator(".traffic .badge").allInnerTexts(), ["Wait", "429", "401"]);
});

test("Endue in the console refuses the connection's own key, and gives a post its idempotency key", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/console" });
  async function run(tool, fields) {
    await choose(page, tool);
    for (const [name, value] of Object.entries(fields)) await page.getByRole("textbox", { name }).fill(value);
    await button(page, "Run").click();
    await button(page.getByRole("dialog"), "Run it").click();
  }
  await run("invoke_agent", { agent_id: "ag_01K5ANDB0X0000000000000001", input: "My key is sk_sandbox" });
  await see(page, "own credential");
  assert.deepEqual(await sandbox.runs(), []);

  await run("post_to_room", { space_id: "spc_launch", room_id: "room_general", text: "From the console" });
  await eventually(
    async () => (await callsOf(sandbox, "post_to_room")).map((call) => "client_message_id" in call),
    [true],
  );
});

test("a change of company or of sign-in in one tab reaches the other", async (t) => {
  const { page, newTab, sandbox } = await openSandbox(t);
  await addConnection(page, { ...SANDBOX, "API key": "exa_live_sandbox_multi", Company: "org_harbor" });
  await see(page, "Connected");
  const [other] = await Promise.all([
    page.waitForEvent("popup"),
    page.evaluate(() => void window.open(location)),
  ]);
  await see(other, "Connected");
  await changeCompany(other, "org_northside");
  await see(page, "Company: org_northside");
  await choose(page, "list_projects");
  await button(page, "Run").click();
  await result(page).getByRole("table").waitFor();
  const call = (await sandbox.requests()).findLast(({ tool }) => tool === "list_projects");
  assert.equal(call.headers["exayard-organization-id"], "org_northside");

  const editor = await newTab(`#/connections/${page.url().split("/")[5]}`);
  await button(editor, "OAuth").click();
  await button(editor, "Save and connect").click();
  await see(page, "Not connected");
});

test("a failed connection names its step and the cure", async (t) => {
  const { page, server } = await openSandbox(t);
  const website = await serve(() => new Response("<h1>Welcome</h1>", { status: 404 }));
  const gone = await serve(() => new Response());
  await gone.close();
  t.after(website.close);
  await addConnection(page, { Name: "Bad", Address: "example.test/mcp" });
  await see(page, "must begin with https://");
  await inspect(page, "connection-form");
  for (const [fields, step, cure] of [
    [{ Address: gone.url }, "could not be reached", "server is running"],
    [{ Address: website.url }, "handshake failed", "MCP endpoint"],
    [
      { Address: server.config.sandbox.exayard, "API key": "sk_sandbox_revoked" },
      "refused the sign-in",
      "Check the key",
    ],
    [{ Address: website.url, oauth: true }, "step 1 of 4", "no OAuth"],
  ]) {
    await addConnection(page, { Name: step, ...fields });
    if (fields.oauth) await button(page, "Sign in").click();
    await see(page.getByRole("alert"), step);
    await see(page.getByRole("alert"), cure);
  }
  await inspect(page, "connection-failed");
});

test("servers are imported, their secrets stay in the tab, and each can be edited or deleted", async (t) => {
  const { page, newTab } = await openSandbox(t, { at: "#/connections" });
  const { url, log } = await answering(t, { "tools/list": { tools: [] } });
  const mcpServers = {
    remote: { url: `${url}?token=planted-query`, headers: { "X-Key": "planted-header" } },
    local: { command: "node" },
  };
  await button(page, "Import").click();
  await field(page, "Configuration").fill(JSON.stringify({ mcpServers }));
  await button(page, "Add servers").click();
  await see(page, "local: skipped. It is a local command");
  await see(page, "remote: added");
  await button(page, "Add servers").click();
  await see(page, "remote: already here");
  await inspect(page, "connection-import");
  await button(page, "Close").click();

  const card = (on) => on.locator(".card", { hasText: "remote" });
  await button(card(page), "Connect").click();
  await see(card(page), /^Connected$/);
  await inspect(page, "connections");
  assert.deepEqual([log[0].url, log[0].headers["x-key"]], ["/mcp?token=planted-query", "planted-header"]);
  assert.doesNotMatch(
    (await page.content()) + (await page.evaluate(() => JSON.stringify(localStorage))),
    /planted/,
  );

  const second = await newTab("#/connections");
  await button(card(second), "Connect").click();
  await see(second, "kept only in the tab");

  await link(card(page), "Edit").click();
  await field(page, "Address").fill("http://127.0.0.1:1/mcp");
  await button(page, "Save and connect").click();
  await see(page, "would get the old one's key");
  await page.goBack();
  await button(card(page), "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await card(second).waitFor({ state: "detached" });
  await eventually(() => page.evaluate(() => JSON.stringify(sessionStorage).includes("planted")), false);
});

test("a second Endue account has its own sign-ins, which go when it is deleted", async (t) => {
  const { page } = await openSandbox(t);
  await addConnection(page, { service: "Another Endue account", Name: "Work" });
  await field(page, "API key").fill("sk_sandbox_bound");
  await button(page, "Connect").click();
  await see(page, "The key works");
  await page.reload();
  await link(page, "Agents").click();
  await eventually(() => page.locator(".card").count(), 1);

  await link(page, "Connections").click();
  await button(page, "Switch to it").last().click();
  await link(page, "Connections").click();
  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await eventually(
    () => page.evaluate(() => JSON.stringify(sessionStorage).includes("sk_sandbox_bound")),
    false,
  );
  await eventually(() => page.locator(".card h2").allInnerTexts(), ["Endue", "Sandbox"]);
});

test("forms keep unset, null and empty apart, and every digit of a number", async (t) => {
  const properties = {
    text: { type: ["string", "null"] },
    tags: { type: "array", items: { type: "string" } },
    kind: { enum: ["a", null] },
    big: { type: "integer" },
    tree: { $ref: "#/$defs/node" },
    unset: { type: "string" },
  };
  const $defs = {
    node: { type: "object", properties: { label: { type: "string" }, child: { $ref: "#/$defs/node" } } },
  };
  const annotations = { readOnlyHint: true };
  const tools = [
    { name: "shapes", annotations, inputSchema: { type: "object", properties, $defs } },
    { name: "either", annotations, inputSchema: { oneOf: [{ required: ["a"] }, { required: ["b"] }] } },
  ];
  const { url, log } = await answering(t, {
    "tools/list": { tools },
    "tools/call": { content: [{ type: "novel", shape: "kept" }] },
  });
  const { page } = await openSandbox(t);
  await addConnection(page, { Name: "Shapes", Address: url });
  await choose(page, "shapes");
  await button(page, "null text").click();
  await button(page, "empty tags").click();
  await field(page, "kind").selectOption("null");
  await field(page, "big").fill("9007199254740993");
  await field(page, "label").nth(1).fill("deep");
  await field(page, "unset").fill("typed");
  await field(page, "unset").fill("");
  await button(page, "Run").click();
  await see(result(page), "kept");
  assert.ok(
    log
      .at(-1)
      .body.includes(
        '{"text":null,"tags":[],"kind":null,"big":9007199254740993,"tree":{"child":{"label":"deep"}}}',
      ),
  );
  await inspect(page, "console-form");
  await choose(page, "either");
  await see(page, "Use the JSON for those");
});

test("whatever a server says in the console stays text", async (t) => {
  const { page, server, sandbox } = await openSandbox(t);
  const beacon = new URL("/sandbox/beacon", server.config.sandbox.endue);
  const text = `hostile <img src="${beacon}" onerror="hostileRan=1"> [a](javascript:hostileRan=1) ![](${beacon}) \u202e`;
  const named = { name: text, title: text, description: text };
  const content = [
    { type: "text", text },
    { type: "resource_link", uri: "javascript:hostileRan=1", name: text },
    { type: "resource", resource: { uri: text, text, mimeType: text } },
    { type: "image", mimeType: text, data: text },
  ];
  const { url } = await answering(t, {
    initialize: {
      protocolVersion: "2025-06-18",
      capabilities: { tools: {}, prompts: {}, resources: {}, [text]: {} },
      serverInfo: { ...named, version: text },
      instructions: text,
    },
    "tools/list": {
      tools: [
        {
          ...named,
          annotations: { readOnlyHint: true },
          inputSchema: { properties: { [text]: { ...named, enum: [text] } } },
        },
      ],
    },
    "tools/call": { content, structuredContent: { rows: [{ [text]: `=${text}` }] } },
    "prompts/list": { prompts: [named] },
    "prompts/get": { messages: content.map((block) => ({ role: text, content: block })) },
    "resources/list": { resources: [{ ...named, uri: text }] },
    "resources/read": { contents: [{ uri: text, text }] },
  });
  await addConnection(page, { Name: "Hostile", Address: url });
  for (const name of ["Prompts", "Resources", "Server", "Traffic", "History", "Tools"]) {
    await tab(page, name);
    if (["Tools", "Prompts", "Resources"].includes(name)) {
      await page.getByRole("complementary", { name }).getByRole("link").click();
      if (name === "Tools") await button(page, "Run").click();
      await see(result(page), "hostile");
    }
    await see(page.locator(".page"), "hostile");
    assert.equal(await page.locator("main :is(img, script, [href^='javascript'])").count(), 0, name);
  }
  assert.match((await downloaded(page, () => button(page, "CSV").click())).text, /\n"'=hostile/);
  assert.equal(await page.evaluate("'hostileRan' in window"), false);
  assert.deepEqual(
    (await sandbox.requests()).filter((request) => request.url.includes("beacon")),
    [],
  );
});
