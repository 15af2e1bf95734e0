import assert from "node:assert/strict";
import { test } from "node:test";
import { button, field, follow, inspect, link, openSandbox, see, send } from "../support/browser.mjs";

const AGENT = "ag_01K5ANDB0X0000000000000001";
const visit = (page, address) => page.goto(new URL(`#/${address}`, page.url()).href);

test("with its assumed field names changed, each area still shows what the server sent", async (t) => {
  const { page } = await openSandbox(t, { sandbox: { renamedFields: true } });
  for (const [address, content] of [
    ["agents", "Concierge"],
    [`agents/${AGENT}`, "skills_v2"],
    ["outputs", "weekly.md"],
    [`knowledge?agent=${AGENT}&q=refund`, /Score 0/],
    ["sites", "categories_v2"],
    ["sites/launch-notes", "site_v2"],
    ["sites/launch-notes/welcome", "comments_v2"],
    ["spaces", "sxin_garden"],
    ["spaces/spc_launch", "rooms_v2"],
    ["spaces/spc_launch/room_general", "rooms_v2"],
    ["spaces/inbox", "sxin_garden"],
    ["live", "items_v2"],
  ]) {
    await visit(page, address);
    await see(page.locator("main"), content);
    assert.equal(await page.locator(".empty").count(), 0, address);
  }
  await inspect(page, "generic-viewer");

  await visit(page, "live/trip-planner");
  await send(page, "Hello");
  await see(page, "reply_v2");
});

test("a result of a wholly different shape is shown, never taken for an empty one", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/account" });
  for (const [tool, address, result] of [
    ["list_agents", "agents", { agents: ["marker 1"] }],
    ["list_outputs", "outputs", { items: [{ file: "marker 2" }] }],
    ["read_output", "outputs/out_1", { body: "marker 3" }],
    ["search_knowledge", `knowledge?agent=${AGENT}&q=x`, { results: [{ passage: "marker 4" }] }],
    ["get_work_status", "spaces/spc_launch/work/w1", { state: "marker 5" }],
  ]) {
    await sandbox.inject({ tool, result });
    await visit(page, address);
    await see(page.locator(".tree"), JSON.stringify(result).match(/marker \d/)[0]);
  }
  await sandbox.inject({ tool: "invoke_agent", result: { answer: "marker 6" } });
  await visit(page, `agents/${AGENT}`);
  await send(page, "Hello");
  await see(page.locator(".tree"), "marker 6");
});

test("markup, script addresses and remote images in every text run nothing and fetch nothing", async (t) => {
  const { page, sandbox } = await openSandbox(t, { sandbox: { hostile: true } });
  const check = async (where) => {
    await see(page.locator("main"), "hostileRan");
    const found = await page.evaluate(() => ({
      ran: "hostileRan" in globalThis,
      elements: document.querySelectorAll("main :is(script, img, style, object)").length,
      links: [...document.links]
        .map((link) => link.protocol)
        .filter((scheme) => !/^(https?|mailto):$/.test(scheme)),
      turnedTitles: /[\u202a-\u202e]/.test(document.title + document.querySelector("h1").textContent),
    }));
    assert.deepEqual(found, { ran: false, elements: 0, links: [], turnedTitles: false }, where);
  };
  for (const address of [
    "agents",
    `agents/${AGENT}`,
    "outputs",
    `knowledge?agent=${AGENT}&q=refund`,
    "sites",
    "sites/launch-notes",
    "sites/launch-notes/welcome",
    "spaces",
    "spaces/spc_launch",
    "spaces/spc_launch/room_general",
    "spaces/inbox",
    "live",
  ]) {
    await visit(page, address);
    await check(address);
  }
  await link(page, "Agents").click();
  await follow(page, "Concierge");
  await field(page, "Message").fill("Hello");
  await button(page, "Send").click();
  await button(page, "Copy answer").waitFor();
  await check("an answer");

  await visit(page, "outputs?q=weekly");
  await page.locator(".list a").first().click();
  await page.locator(".prose").waitFor();
  await check("a file");
  await visit(page, "live");
  await page.locator(".card").first().click();
  await send(page, "Hello");
  await button(page, "Copy answer").waitFor();
  await check("a Live agent's answer");
  await visit(page, "spaces/spc_launch/room_general");
  await field(page, "Message").fill("@");
  await see(page.locator(".suggestions"), "hostileRan");
  await button(page, "Start work").click();
  await field(page, "Title").fill("Work");
  await field(page, "Instructions").fill("Do it");
  await button(page, "Start").click();
  await see(page, "All that Endue reports");
  await check("work");
  assert.deepEqual(
    (await sandbox.requests()).filter((request) => request.url.includes("beacon")),
    [],
  );
});
