import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import {
  button,
  downloaded,
  eventually,
  field,
  follow,
  heading,
  inspect,
  openSandbox,
  see,
} from "../support/browser.mjs";
import { startEverything } from "../support/everything.mjs";
import { scripted } from "../support/scripted.mjs";
import { addConnection, choose, copied, greet, result, startGreeter, tab } from "./console-steps.mjs";

const run = promisify(execFile);
/** One millisecond. */
const SILENT_WAV = "UklGRiwAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQgAAACAgICAgICAgA==";

async function openEverything(t, fields) {
  const app = await openSandbox(t);
  const everything = await startEverything();
  t.after(everything.close);
  await addConnection(app.page, { Name: "Everything", Address: everything.url, ...fields });
  await see(app.page, "Connected");
  return app;
}

test("a tool's form and its JSON follow each other, and a read-only tool runs at once", async (t) => {
  const { page } = await openEverything(t);
  assert.equal(await page.getByText("Simulated.").count(), 0);
  await inspect(page, "console");
  await choose(page, "get-sum");
  await field(page, "a").fill("1.5");
  assert.deepEqual(JSON.parse(await field(page, "JSON").inputValue()), { a: 1.5 });
  await button(page, "Run").click();
  assert.match(await page.getByRole("alert").innerText(), /^b .*required/);

  await field(page, "JSON").fill('{"a": 2,\n"b"}');
  await see(page, "line 2");
  assert.ok(await button(page, "Run").isDisabled());
  await field(page, "JSON").fill('{"a": 2, "b": 40}');
  await eventually(() => field(page, "b").inputValue(), "40");
  await page.keyboard.press("Control+Enter");
  await see(result(page), "is 42");
  await inspect(page, "console-tool");

  await field(page, "b").fill("forty");
  await button(page, "Run").click();
  await button(page, "Send it anyway").click();
  await result(page).getByRole("alert").waitFor();
});

test("results show images, structured content and links to resources", async (t) => {
  const { page } = await openEverything(t);
  await choose(page, "get-tiny-image");
  await button(page, "Run").click();
  await eventually(
    () =>
      result(page)
        .locator("img")
        .evaluate((image) => image.naturalWidth > 0),
    true,
  );

  await choose(page, "get-structured-content");
  await field(page, "location").selectOption({ label: "Chicago" });
  await button(page, "Run").click();
  await see(result(page).locator(".tree"), "humidity");
  assert.deepEqual(Object.keys(JSON.parse(await copied(page, "Copy result"))), [
    "temperature",
    "conditions",
    "humidity",
  ]);
  await button(page, "Raw").click();
  await see(result(page), "structuredContent");

  await choose(page, "get-resource-links");
  await button(page, "Run").click();
  await result(page).getByRole("link", { name: "dynamic/text" }).first().click();
  await see(result(page), "plaintext resource");
});

test("a long call shows its progress, goes on behind another screen, and can be cancelled", async (t) => {
  const { page } = await openEverything(t);
  await choose(page, "trigger-long-running-operation");
  await field(page, "JSON").fill('{"duration": 20, "steps": 100}');
  await button(page, "Run").click();
  await page.getByRole("progressbar").waitFor();
  await tab(page, "Server");
  await see(page, "2025-11-25");
  await page.goBack();
  await see(result(page), /\d+ of 100/);
  await button(page, "Cancel").click();
  await see(result(page), "Cancelled");
  await tab(page, "Traffic");
  await see(page, "notifications/cancelled");
});

test("a server's question is a form, which can be answered or declined", async (t) => {
  const { page } = await openEverything(t);
  const question = page.getByRole("dialog", { name: "The server has a question" });
  const trigger = async () => {
    await button(page, "Run").click();
    await button(page, "Run it").click();
  };
  await choose(page, "trigger-elicitation-request");
  await trigger();
  await button(question, "Answer").click();
  await see(question.getByRole("alert"), "name");
  await field(question, "name").fill("Launch team");
  await field(question, "check").selectOption("true");
  await inspect(page, "elicitation");
  await button(question, "Answer").click();
  await see(result(page), "Launch team");

  await trigger();
  await button(question, "Decline").click();
  await see(result(page), /declined/i);
  await trigger();
  await question.waitFor();
  await page.keyboard.press("Escape");
  await see(result(page), /cancelled/i);
});

test("prompts and resources take their arguments, with completion", async (t) => {
  const { page } = await openEverything(t, { revision: "2025-06-18" });
  await tab(page, "Prompts");
  await choose(page, "completable-prompt");
  await field(page, "department").fill("Eng");
  await button(page, "Engineering").click();
  const suggestion = page
    .locator(".field", { has: field(page, "name") })
    .locator(".suggestions button")
    .first();
  const member = await suggestion.innerText();
  await suggestion.click();
  await button(page, "Get prompt").click();
  await see(result(page), new RegExp(`${member}.*Engineering`));
  await inspect(page, "console-prompt");

  await tab(page, "Resources");
  await choose(page, "architecture.md");
  await result(page).locator(".prose h2").first().waitFor();
  await inspect(page, "console-resource");
  await choose(page, "Dynamic Text Resource");
  await field(page, "resourceId").fill("7");
  await button(page, "Read").click();
  await see(result(page), "Resource 7");
  await tab(page, "Server");
  await see(page, "2025-06-18");
  await inspect(page, "console-server");
});

test("calls are saved and replayed, and their code and curl work with no secret in them", async (t) => {
  const { page } = await openEverything(t, {
    Headers: "X-Team: planted-header-secret",
    "API key": "planted-key-secret",
  });
  const message = `it's "$(quoted)" 안녕`;
  await choose(page, "echo");
  await field(page, "message").fill(message);
  await button(page, "Run").click();
  await see(result(page), "Echo:");

  const [code, curl] = [await copied(page, "Copy as code"), await copied(page, "Copy as curl")];
  assert.doesNotMatch(code + curl, /planted/);
  const options = {
    cwd: import.meta.dirname,
    env: { ...process.env, MCP_TOKEN: "a-token", MCP_X_TEAM: "a-team" },
  };
  assert.ok(
    (await run(process.execPath, ["--input-type=module", "--eval", code], options)).stdout.includes(
      `Echo: ${message}`,
    ),
  );
  assert.ok((await run("sh", ["-c", curl], options)).stdout.includes(JSON.stringify(`Echo: ${message}`)));

  await button(page, "Save call").click();
  await field(page, "Name").fill("Greeting");
  await button(page, "Save").click();
  await field(page, "message").fill("Something else");
  await tab(page, "History");
  await see(page, "Greeting");
  await page.reload();
  await see(page.getByRole("region", { name: "Recent calls" }), "Completed");
  await inspect(page, "console-history");
  await button(page.getByRole("region", { name: "Saved calls" }), "Replay").click();
  await see(result(page), "안녕");

  await tab(page, "Traffic");
  await field(page, "Filter traffic").fill("ECHO tools/call");
  await eventually(() => page.locator(".traffic > li").count(), 1);
  await see(page.locator(".traffic"), /\d+ ms/);
  await field(page, "Filter traffic").fill("");
  await page.getByText("tools/call echo").click();
  await see(page, "[redacted]");
  await inspect(page, "console-traffic");
  const { text } = await downloaded(page, () => button(page, "Export").click());
  assert.doesNotMatch(text, /planted/);
  const call = JSON.parse(text).events.find((event) => event.message?.method === "tools/call");
  assert.deepEqual([call.response.status, call.reply.result.content[0].text], [200, `Echo: ${message}`]);
});

test("a key in the address's path or query stays out of copied code and the export", async (t) => {
  const { page } = await openSandbox(t);
  const { url } = await startGreeter(t);
  for (const end of ["/s/plantedNzQ1YjM0ZTAtOGQ5/mcp", "?key=planted-in-query"]) {
    await addConnection(page, { Name: "Hosted", Address: url + end });
    await greet(page);
    const [code, curl] = [await copied(page, "Copy as code"), await copied(page, "Copy as curl")];
    await tab(page, "Traffic");
    const { text } = await downloaded(page, () => button(page, "Export").click());
    assert.doesNotMatch(code + curl + text, /planted/);
    const options = { cwd: import.meta.dirname, env: { ...process.env, MCP_URL: url + end } };
    assert.match(
      (await run(process.execPath, ["--input-type=module", "--eval", code], options)).stdout,
      /Hello/,
    );
    assert.match((await run("sh", ["-c", curl], options)).stdout, /Hello/);
  }
});

test("a call whose secret was masked in the history is opened, and not replayed as it is", async (t) => {
  const { page } = await openEverything(t, { Headers: "X-Team: northside-team" });
  await choose(page, "echo");
  await field(page, "message").fill("northside-team");
  await button(page, "Run").click();
  await see(result(page), "Echo: northside-team");
  await tab(page, "History");
  await button(page, "Replay").click();
  await see(page, "Put it back in place of [redacted]");
  await eventually(() => field(page, "message").inputValue(), "[redacted]");
  await tab(page, "Traffic");
  await eventually(() => page.getByText("tools/call echo").count(), 1);
});

test("a server of 2026-07-28 asks for input in rounds, by a link too, and sends sound", async (t) => {
  const { page } = await openSandbox(t);
  const link = { mode: "url", message: "Connect your calendar", url: "https://calendar.test/connect" };
  const { url, named } = await scripted(t, {
    "server/discover": () => ({ supportedVersions: ["2026-07-28"], capabilities: { tools: {} } }),
    "tools/list": () => ({
      tools: [{ name: "chime", annotations: { readOnlyHint: true }, inputSchema: {} }],
    }),
    "tools/call": ({ params }) =>
      params.inputResponses
        ? { content: [{ type: "audio", mimeType: "audio/wav", data: SILENT_WAV }] }
        : {
            resultType: "input_required",
            requestState: "kept",
            inputRequests: { link: { method: "elicitation/create", params: link } },
          },
  });
  await addConnection(page, { Name: "Modern", Address: url });
  await choose(page, "chime");
  await button(page, "Run").click();
  const question = page.getByRole("dialog");
  assert.equal(await question.getByRole("link", { name: "Open this page" }).getAttribute("href"), link.url);
  await inspect(page, "elicitation-link");
  await button(question, "Answer").click();
  await eventually(
    () =>
      result(page)
        .locator("audio")
        .evaluate((audio) => audio.duration),
    0.001,
  );
  const { params, headers } = named("tools/call").at(-1);
  assert.deepEqual(
    [params.inputResponses, params.requestState, headers["mcp-name"]],
    [{ link: { action: "accept" } }, "kept", "chime"],
  );
  await tab(page, "Server");
  await see(page, "2026-07-28");
});

test("the palette and the keyboard alone reach a tool and run it", async (t) => {
  const { page } = await openEverything(t);
  await follow(page, "Agents");
  await page.keyboard.press("Control+k");
  await inspect(page, "palette");
  await page.keyboard.type("outp");
  await page.keyboard.press("Enter");
  await heading(page, "Outputs").waitFor();

  await page.keyboard.press("Control+k");
  await page.keyboard.type("echo every");
  await page.keyboard.press("Enter");
  await field(page, "message").waitFor();
  const isInField = () => field(page, "message").evaluate((input) => input === document.activeElement);
  for (let presses = 0; presses < 8 && !(await isInField()); presses++) await page.keyboard.press("Tab");
  await page.keyboard.type("By keyboard");
  await page.keyboard.press("Control+Enter");
  await see(result(page), "Echo: By keyboard");
});
