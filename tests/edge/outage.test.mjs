// The gateway while Endue is down, slow to show a run, or has forgotten a session.
import assert from "node:assert/strict";
import { test } from "node:test";
import { listen } from "../../js/cli/listen.ts";
import { clearOfMidnight, until } from "./support.mjs";
import { refusal, visitor } from "./visitor.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

const [FIRST, SECOND, THIRD] = ["c/turns/1", "c/turns/2", "c/turns/3"];
const inputs = async (sandbox) => (await sandbox.runs()).map((run) => run.input);

/** A Worker whose Endue has a port that can be closed, and a `handle` that can be replaced. */
async function start(t, settings) {
  const endue = { handle: (request) => worker.sandbox(request) };
  let listener;
  endue.open = async () => (listener = await listen(listener?.port ?? 0, (request) => endue.handle(request)));
  endue.close = () => listener.close();
  const ENDUE_URL = `http://127.0.0.1:${(await endue.open()).port}/mcp`;
  t.after(endue.close);
  const worker = await startWorker(t, { ...GATEWAY, ENDUE_URL, ...settings });
  await clearOfMidnight();
  return { worker, endue };
}

const OUTAGES = {
  "a closed port": (endue) => endue.close(),
  "a 503": (endue) => (endue.handle = async () => new Response("Down", { status: 503 })),
};

for (const [outage, begin] of Object.entries(OUTAGES)) {
  test(`after ${outage}, questions are held through a restart, then given back and not counted`, async (t) => {
    const { worker, endue } = await start(t, { GATEWAY_DAILY_CAP: 5 });
    await visitor(worker).ask(FIRST, "Before");
    await begin(endue);
    assert.equal((await visitor(worker).ask(FIRST, "Finds the outage")).status, "unknown");
    await worker.restart();
    await worker.advance("DESK", "desk", 0);

    const guests = Array.from({ length: 3 }, () => visitor(worker));
    for (const guest of guests) {
      await guest.put(FIRST, { input: "Held" });
      assert.equal((await guest.reaches(FIRST, ({ reason }) => reason === "outage")).status, "queued");
    }
    for (const guest of guests) {
      await until(
        async () => (await worker.advance("DESK", "desk", 5_000)) && (await guest.show(FIRST)).done,
      );
      assert.partialDeepStrictEqual(await guest.show(FIRST), { status: "refused", reason: "outage" });
    }
    const stored = await worker.storage("DESK", "desk");
    const totals = Object.keys(stored).filter((key) => key.endsWith("/total"));
    assert.deepEqual(
      totals.map((key) => stored[key].value),
      [2],
    );
  });
}

test("a held question leaves by itself when Endue is back", async (t) => {
  const { worker, endue } = await start(t);
  await visitor(worker).ask(FIRST, "Before");
  await endue.close();
  await visitor(worker).ask(FIRST, "Finds the outage");
  const guest = visitor(worker);
  await guest.put(FIRST, { input: "Held" });
  await guest.reaches(FIRST, ({ reason }) => reason === "outage");
  await endue.open();
  assert.match((await guest.answer(FIRST)).answer, /Held/);
  assert.deepEqual(await inputs(worker.sandbox), ["Before", "Held"]);
});

test("an answer that reaches its session after the connection dropped is found", async (t) => {
  const { worker, endue } = await start(t);
  const guest = visitor(worker);
  await guest.ask(FIRST, "One");
  let late;
  endue.handle = async (request) => {
    const copy = new Request(request.url, {
      method: "POST",
      headers: request.headers,
      body: await request.text(),
    });
    const body = await copy.clone().text();
    if (body.includes("invoke_agent")) throw (late = copy);
    const response = await worker.sandbox(copy);
    if (body.includes("get_session") && late) await worker.sandbox(late).then(() => (late = undefined));
    return response;
  };
  assert.match((await guest.ask(SECOND, "Two")).answer, /Two[^]*turn 2/);
  assert.deepEqual(await inputs(worker.sandbox), ["One", "Two"]);
});

test("a question that waits for the minute's budget is still queued, and a restart sends it", async (t) => {
  const { worker } = await start(t);
  const spent = { sent: { version: 1, value: Array(100).fill(Date.now()) } };
  await worker.storage("DESK", "desk", { ...spent, snapshot: await snapshotOf(worker) });
  await worker.restart();
  const guest = visitor(worker);
  await guest.put(FIRST, { input: "Paced" });
  assert.equal((await guest.show(FIRST)).status, "queued");
  await worker.storage("DESK", "desk", { sent: { version: 1, value: [] } });
  await worker.restart();
  assert.match((await guest.answer(FIRST)).answer, /Paced/);
});

async function snapshotOf(worker) {
  await visitor(worker).ask(FIRST, "Shakes hands");
  return (await worker.storage("DESK", "desk")).snapshot;
}

test("a conversation whose session Endue has forgotten goes on in a new one, and says so", async (t) => {
  const { worker } = await start(t);
  const guest = visitor(worker);
  const result = { session_id: "ses_forgotten", status: "completed", output_text: "Hello" };
  await worker.sandbox.inject({ tool: "invoke_agent", result });
  const turns = [
    await guest.ask(FIRST, "One"),
    await guest.ask(SECOND, "Two"),
    await guest.ask(THIRD, "Three"),
  ];
  assert.deepEqual(
    turns.map(({ answer, new_session }) => [answer.match(/turn \d/)?.[0], new_session]),
    [
      [undefined, false],
      ["turn 1", true],
      ["turn 2", false],
    ],
  );
});

test("only a refused turn is retried under its id, and it then comes last and counts again", async (t) => {
  const { worker } = await start(t, { GATEWAY_DAILY_CAP: 2 });
  const guest = visitor(worker);
  await worker.sandbox.inject({ tool: "invoke_agent", status: 403 });
  await guest.ask(FIRST, "Refused");
  await guest.ask(SECOND, "Answered");
  const again = async (path, input, retry) => (await guest.put(path, { input, retry })).status;
  assert.deepEqual([await again(FIRST, "Refused"), await again(SECOND, "Answered", true)], [200, 200]);
  assert.deepEqual([await again(FIRST, "Refused", true), await again(FIRST, "Refused", true)], [202, 200]);

  assert.match((await guest.answer(FIRST)).answer, /Refused[^]*turn 2/);
  assert.deepEqual(
    (await guest.show("c")).turns.map(({ id }) => id),
    ["2", "1"],
  );
  assert.deepEqual(await refusal(await guest.put(THIRD, { input: "More" })), [429, "daily_cap"]);
});
