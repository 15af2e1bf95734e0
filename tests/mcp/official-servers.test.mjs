// The client against servers that others wrote.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createMcpHandler,
  inputRequired,
  McpServer,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { connect } from "endue-client";
import { z } from "zod";
import { startEverything, withSessions } from "../support/everything.mjs";
import { failure, text, until } from "../support/scripted.mjs";
import { serve } from "../support/serve.mjs";

async function open(t, starting, options) {
  const server = await starting;
  const mcp = await connect(server.url, options);
  t.after(() => mcp.close().then(server.close));
  return mcp;
}

test("server-everything: tools, progress, elicitation, prompts, resources and completion", async (t) => {
  const notifications = [];
  const mcp = await open(t, startEverything(), {
    onElicit: () => ({ action: "accept", content: { name: "Test Agent" } }),
    onNotification: ({ method }) => notifications.push(method),
  });
  assert.equal(mcp.snapshot().protocol, "2025-11-25");
  assert.ok((await mcp.tools()).length > 10);
  assert.match((await mcp.call("echo", { message: "안녕 😀" })).text, /안녕 😀/);
  const weather = await mcp.call("get-structured-content", { location: "Chicago" });
  assert.deepEqual([typeof weather.data.temperature, weather.issues], ["number", undefined]);
  assert.ok((await mcp.call("get-tiny-image")).content.some(({ type }) => type === "image"));
  assert.equal((await failure(mcp.call("get-sum", { a: "one" }))).code, "tool");

  const steps = [];
  await mcp.call(
    "trigger-long-running-operation",
    { duration: 0.3, steps: 3 },
    { onProgress: (step) => steps.push(step.progress) },
  );
  assert.deepEqual(steps, [1, 2, 3]);
  assert.match((await mcp.call("trigger-elicitation-request")).text, /Test Agent/);

  assert.ok((await mcp.prompts()).some(({ name }) => name === "args-prompt"));
  assert.match((await mcp.prompt("args-prompt", { city: "Seoul" })).messages[0].content.text, /Seoul/);
  const ref = { type: "ref/prompt", name: "completable-prompt" };
  assert.deepEqual((await mcp.complete({ ref, argument: { name: "department", value: "E" } })).values, [
    "Engineering",
  ]);
  const [{ uri }] = await mcp.resources();
  assert.equal((await mcp.readResource(uri)).contents[0].uri, uri);
  assert.ok((await mcp.resourceTemplates()).length > 0);
  await mcp.call("toggle-simulated-logging");
  await until(() => notifications.includes("notifications/message"));
});

function calculator() {
  const server = new McpServer({ name: "calculator", version: "1" });
  const shapes = {
    inputSchema: z.object({ a: z.number(), b: z.number() }),
    outputSchema: z.object({ sum: z.number() }),
  };
  server.registerTool("add", shapes, ({ a, b }) => ({ content: [], structuredContent: { sum: a + b } }));
  server.registerTool("confirm", {}, ({ mcpReq }) => {
    const answer = mcpReq.inputResponses?.sure;
    const requestedSchema = { type: "object", properties: { sure: { type: "boolean", default: true } } };
    const sure = inputRequired.elicit({ message: "Sure?", requestedSchema });
    return answer ? text(JSON.stringify(answer)) : inputRequired({ inputRequests: { sure } });
  });
  return server;
}

async function checkCalculator(mcp, protocol) {
  assert.equal(mcp.snapshot().protocol, protocol);
  assert.equal(mcp.snapshot().serverInfo.name, "calculator");
  assert.deepEqual(
    (await mcp.tools()).map(({ name }) => name),
    ["add", "confirm"],
  );
  assert.deepEqual((await mcp.call("add", { a: 2, b: 3 })).data, { sum: 5 });
}

for (const protocol of ["2025-03-26", "2025-06-18", "2025-11-25"]) {
  test(`the official server at ${protocol}, stateless`, async (t) => {
    await checkCalculator(await open(t, serve(createMcpHandler(calculator).fetch), { protocol }), protocol);
  });

  test(`the official server at ${protocol}, with sessions that it forgets`, async (t) => {
    const server = withSessions(WebStandardStreamableHTTPServerTransport, () => ({ server: calculator() }));
    const mcp = await open(t, serve(server.fetch), { protocol });
    await server.forgetAll();
    await checkCalculator(mcp, protocol);
    assert.equal(server.sessions.size, 1);
    await mcp.close();
    assert.equal(server.sessions.size, 0);
  });
}

test("the official server with sessions is told apart automatically", async (t) => {
  const server = withSessions(WebStandardStreamableHTTPServerTransport, () => ({ server: calculator() }));
  await checkCalculator(await open(t, serve(server.fetch)), "2025-11-25");
});

for (const responseMode of ["json", "sse"]) {
  test(`the official server at 2026-07-28, answering in ${responseMode}: input rounds and subscriptions`, async (t) => {
    const handler = createMcpHandler(calculator, { responseMode, legacy: "reject" });
    const notifications = [];
    const options = {
      onElicit: () => ({ action: "accept" }),
      onNotification: ({ method }) => notifications.push(method),
    };
    const mcp = await open(t, serve(handler.fetch), options);
    await checkCalculator(mcp, "2026-07-28");
    assert.deepEqual((await mcp.call("confirm")).data, { action: "accept", content: { sure: true } });
    await until(
      () => (handler.notify.toolsChanged(), notifications.includes("notifications/tools/list_changed")),
    );
  });
}
