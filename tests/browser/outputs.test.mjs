import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  callsOf,
  downloaded,
  eventually,
  field,
  follow,
  heading,
  inspect,
  link,
  openSandbox,
  see,
  send,
  upload,
} from "../support/browser.mjs";

async function open(page, name) {
  await link(page, "Outputs").click();
  await field(page, "Search files").fill(name);
  await page.locator(".list a", { hasText: name }).click();
  await heading(page, name).waitFor();
}

const files = (page) => page.locator(".list a .clip:first-child").allInnerTexts();
const download = async (page) => (await downloaded(page, () => button(page, "Download").click())).text;

async function edit(page, name, text) {
  await open(page, name);
  await link(page, "Edit").click();
  await field(page, "Content").fill(text);
}

test("outputs are found by folder, words and agent, with deep links and Back", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/outputs" });
  await see(page, "weekly.md");
  await inspect(page, "outputs");
  await link(page, "data").click();
  await eventually(
    async () => (await files(page)).toSorted(),
    ["orders.csv", "regions.tsv", "settings.json"],
  );
  await page.reload();
  await eventually(async () => (await files(page)).length, 3);
  await page.goBack();

  await field(page, "Search files").fill("분기");
  await eventually(() => files(page), ["분기 보고서.md"]);
  await field(page, "Search files").fill("no such words");
  await see(page, "No files match");
  await field(page, "Saved by").selectOption({ label: "Research Analyst" });
  await eventually(
    async () => (await callsOf(sandbox, "list_outputs")).at(-1).agent_id,
    "ag_01K5ANDB0X0000000000000002",
  );
});

test("each kind of file opens in its own viewer", async (t) => {
  const { page } = await openSandbox(t);
  await open(page, "weekly.md");
  await page.locator(".prose h2").first().waitFor();
  await inspect(page, "output-markdown");
  await button(page, "Source").click();
  await see(page, /^# /);

  await open(page, "forecast.py");
  await page.locator(".token-keyword").first().waitFor();
  await inspect(page, "output-code");

  await open(page, "settings.json");
  await page.locator(".tree").waitFor();
  await inspect(page, "output-json");

  for (const name of ["regions.tsv", "orders.csv"]) {
    await open(page, name);
    await page.locator("th.align-right button").first().click();
    await page.locator("th[aria-sort=ascending] button").click();
    await page.locator("th[aria-sort=descending]").waitFor();
    const numbers = await page
      .locator("tbody tr")
      .evaluateAll((rows) => rows.map((row) => Number(row.querySelector(".align-right").textContent)));
    assert.ok(numbers.length > 1 && numbers.every(Number.isFinite));
    assert.deepEqual(
      numbers,
      numbers.toSorted((left, right) => right - left),
    );
  }
  await inspect(page, "output-table");

  await open(page, "chart.png");
  await eventually(() => page.locator(".picture img").evaluate((image) => image.naturalWidth > 0), true);
  assert.equal((await downloaded(page, () => button(page, "Download").click())).name, "chart.png");
  await inspect(page, "output-image");

  await open(page, "logo.svg");
  await page.frameLocator("iframe").frameLocator("iframe").locator("svg").waitFor();

  await open(page, "supplier.pdf");
  await see(page, "application/pdf");
  await link(page, "Open in Endue").waitFor();
  await inspect(page, "output-other");
});

test("HTML keeps its styles in the preview, but runs and fetches nothing", async (t) => {
  const { page, server, sandbox } = await openSandbox(t, { at: "#/outputs" });
  const beacon = new URL("/sandbox/beacon", server.config.sandbox.endue);
  await upload(
    page,
    "Upload",
    "page.html",
    `<h1 style="color: rgb(1, 2, 3)">Quiet</h1><script>document.body.remove()</script><img src="${beacon}"><link rel="stylesheet" href="${beacon}"><iframe src="${beacon}"></iframe>`,
  );
  await button(page, "Save").click();
  const title = page.frameLocator("iframe").frameLocator("iframe").getByText("Quiet");
  assert.equal(await title.evaluate((element) => getComputedStyle(element).color), "rgb(1, 2, 3)");
  await inspect(page, "output-html");
  assert.deepEqual(
    (await sandbox.requests()).filter((request) => request.url.includes("beacon")),
    [],
  );
});

test("a long file loads on with progress, cannot be edited until it has, and is then edited in parts", async (t) => {
  const { page, context } = await openSandbox(t);
  const { promise: released, resolve: release } = Promise.withResolvers();
  await context.route("**/relay", async (route) => {
    if (/"offset":[1-9]/.test(route.request().postData())) await released;
    await route.continue();
  });
  await open(page, "field-notes.txt");
  await page.getByRole("progressbar").waitFor();
  assert.equal(await link(page, "Edit").count(), 0);
  await page.goto(`${page.url()}/edit`);
  await page.getByRole("progressbar").waitFor();
  assert.equal(await field(page, "Content").count(), 0);

  release();
  await field(page, "Content").waitFor();
  await page.goBack();
  const text = await download(page);
  assert.ok(text.length > 80_000);
  assert.doesNotMatch(text, /\ufffd/);

  await link(page, "Edit").click();
  await button(page, "Next").click();
  await see(page, "Page 2 of");
  const part = await field(page, "Content").inputValue();
  await field(page, "Content").fill(`Inserted\n${part}`);
  await button(page, "Previous").click();
  await button(page, "Review changes").click();
  await see(page, "1 line added, 0 removed");
  await button(page, "Overwrite").click();
  await link(page, "Edit").waitFor();
  assert.equal(
    await download(page),
    text.replace(part, () => `Inserted\n${part}`),
  );
});

test("a new file keeps its draft through a reload and a failure", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/outputs" });
  await link(page, "New file").click();
  await field(page, "Path").fill("notes/plan.md");
  await field(page, "Content").fill("# 계획\n\nFirst step.");
  await page.reload();
  await sandbox.inject({ tool: "save_output", toolError: "500 internal: The disk is busy." });
  await button(page, "Save").click();
  await see(page, "The disk is busy");
  await inspect(page, "output-new");
  await button(page, "Save").click();
  await heading(page, "계획").waitFor();
  assert.equal((await callsOf(sandbox, "save_output")).at(-1).path, "/notes/plan.md");

  await link(page, "Outputs").click();
  await link(page, "New file").click();
  assert.equal(await field(page, "Content").inputValue(), "");
});

test("an edit shows its diff first, and warns if the file changed meanwhile", async (t) => {
  const { page, newTab, sandbox } = await openSandbox(t);
  await edit(page, "weekly.md", "Mine\n");
  const other = await newTab();
  await edit(other, "weekly.md", "Theirs\n");
  await button(other, "Review changes").click();
  await see(other.locator(".added"), "Theirs");
  assert.equal(await other.getByText("changed since").count(), 0);
  assert.deepEqual(await callsOf(sandbox, "save_output"), []);
  await button(other, "Overwrite").click();
  await see(other.locator(".prose"), "Theirs");

  await page.reload();
  await button(page, "Review changes").click();
  await see(page, "changed since");
  assert.deepEqual(await page.locator(".removed, .added").allInnerTexts(), ["Theirs", "Mine"]);
  await inspect(page, "output-diff");

  await edit(other, "weekly.md", "Theirs again\n");
  await button(other, "Review changes").click();
  await button(other, "Overwrite").click();
  await see(other.locator(".prose"), "Theirs again");
  await button(page, "Overwrite").click();
  await see(page.locator(".removed"), "Theirs again");
  await button(page, "Overwrite").click();
  await see(page.locator(".prose"), "Mine");
});

test("unsaved changes come back after a reload, and can be discarded", async (t) => {
  const { page } = await openSandbox(t);
  await edit(page, "weekly.md", "Unsaved");
  await page.reload();
  await eventually(() => field(page, "Content").inputValue(), "Unsaved");
  await button(page, "Discard them").click();
  await eventually(async () => (await field(page, "Content").inputValue()).startsWith("# Weekly"), true);
  assert.ok(await button(page, "Review changes").isDisabled());
});

test("an upload keeps its bytes, asks before it replaces a file, and names what is wrong with a bad one", async (t) => {
  const { page } = await openSandbox(t, { at: "#/outputs" });
  await upload(page, "Upload", "old.csv", Buffer.from("caf\xe9", "latin1"));
  await see(page, "old.csv is not UTF-8 text");
  await upload(page, "Upload", "huge.txt", "x".repeat(2_000_000));
  await see(page, "huge.txt is 2.0 MB");

  await upload(page, "Upload", "orders.csv", "\ufeffcity;count\r\n서울;2\r\n");
  await field(page, "Path").fill("/data/orders.csv");
  await button(page, "Save").click();
  await button(page, "Overwrite").click();
  await page.getByRole("cell", { name: "서울" }).waitFor();
  assert.deepEqual(await page.locator("th").allInnerTexts(), ["city", "count"]);

  await link(page, "Edit").click();
  await field(page, "Content").press("Control+End");
  await page.keyboard.insertText("부산;3\n");
  await button(page, "Review changes").click();
  await see(page, "1 line added, 0 removed");
  await button(page, "Overwrite").click();
  await page.getByRole("cell", { name: "부산" }).waitFor();
  assert.equal(await download(page), "\ufeffcity;count\r\n서울;2\r\n부산;3\r\n");
});

test("dates sort by time, and a column that could be read both ways asks which", async (t) => {
  const { page } = await openSandbox(t, { at: "#/outputs" });
  await upload(page, "Upload", "due.csv", "task,due\nb,02/01/2027\na,01/02/2027\nc,11/11/2026\n");
  await button(page, "Save").click();
  await button(page, "due").click();
  const tasks = () => page.locator("tbody td:first-child").allInnerTexts();
  await see(page, "tells the day from the month in “02/01/2027”");
  await eventually(tasks, ["c", "a", "b"]);
  await field(page, "The day comes first").check();
  await eventually(tasks, ["c", "b", "a"]);
  await inspect(page, "output-dates");
});

test("an answer can be saved as an output, once, even if the reply is lost", async (t) => {
  const { page, sandbox } = await openSandbox(t);
  await sandbox.inject({ tool: "save_output", drop: true, afterRun: true });
  await follow(page, "Concierge");
  await send(page, "Plan the launch");
  await button(page, "Save as output").click();
  await button(page, "Save").click();
  await heading(page, "plan-the-launch.md").waitFor();
  await see(page.locator(".prose"), "Plan the launch");
  assert.equal((await callsOf(sandbox, "save_output")).length, 1);
});

test("5,000 outputs and a 900 KB table are shown a page at a time", async (t) => {
  const { page } = await openSandbox(t, { sandbox: { bulk: true }, at: "#/outputs?path=/archive/" });
  await see(page, "Page 1 of 100");
  const first = await files(page);
  await button(page, "Next").click();
  await see(page, "Page 2 of 100");
  assert.equal(new Set([...first, ...(await files(page))]).size, 100);

  await open(page, "large.csv");
  await see(page, /^[\d,]{5,} rows$/);
  assert.equal(await page.locator("tbody tr").count(), 50);
});

test("a search typed just after a link is followed does not undo the link", async (t) => {
  const { page } = await openSandbox(t, { at: "#/outputs?path=/data/" });
  await field(page, "Search files").evaluate((input) => {
    document.querySelector("nav a[href='#/outputs']").click();
    input.value = "weekly";
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
  assert.equal(new URL(page.url()).hash, "#/outputs?q=weekly");
  await see(page, "weekly.md");
});

test("knowledge is searched by agent, with excerpt, source and score", async (t) => {
  const { page } = await openSandbox(t, { at: "#/knowledge" });
  await field(page, "Agent").selectOption({ label: "Concierge" });
  await field(page, "Question").fill("refund");
  await button(page, "Search").click();
  await see(page.locator(".card"), /refund/i);
  await see(page, /Score 0\.\d+/);
  await inspect(page, "knowledge");
  await field(page, "Question").fill("zzzz");
  await button(page, "Search").click();
  await see(page, "Nothing matched");
  await page.goBack();
  await see(page, /Score 0\.\d+/);
});
