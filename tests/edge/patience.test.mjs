// A paid answer is still found after a long wait or an outage. These tests move the Worker's clock.
import assert from "node:assert/strict";
import { test } from "node:test";
import { until } from "./support.mjs";
import { visitor } from "./visitor.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

const [FIRST, SECOND] = ["c/turns/1", "c/turns/2"];

async function start(t, sandboxOptions) {
  const worker = await startWorker(t, GATEWAY, { rateLimits: false, ...sandboxOptions });
  const advance = (ms) => worker.advance("DESK", "desk", ms);
  await advance(0);
  const isFollowing = async () =>
    Object.keys(await worker.storage("DESK", "desk")).some((key) => key.startsWith("open/"));
  /** Runs the clock until the desk follows no turn. It does not look at one, which would take it up again. */
  const untilIdle = (step) => until(async () => (await advance(step)) && !(await isFollowing()));
  return { sandbox: worker.sandbox, guest: visitor(worker), advance, untilIdle };
}

test("a run is left alone after 15 minutes, and taken up again when its visitor looks", async (t) => {
  const { sandbox, guest, advance, untilIdle } = await start(t, { approvalMs: null });
  await guest.put(FIRST, { input: "Ship it", agent: "careful" });
  await guest.reaches(FIRST, ({ status }) => status === "awaiting_approval");
  await advance(15 * 60_000);
  await untilIdle(5_000);
  await sandbox.approve();

  const events = await guest.events(FIRST);
  assert.deepEqual(
    events.map(({ status }) => status),
    ["awaiting_approval", "completed"],
  );
  assert.match(events[1].answer, /Approved and done/);
  assert.equal((await sandbox.runs()).length, 1);
});

test("an outage that takes the reply and the look for it does not lose the answer", async (t) => {
  const { sandbox, guest, untilIdle } = await start(t);
  await guest.ask(FIRST, "One");
  await sandbox.inject({ tool: "invoke_agent", drop: true, afterRun: true });
  await sandbox.inject({ tool: "get_session", status: 500 });
  await guest.put(SECOND, { input: "Two" });
  await untilIdle(1_000);

  assert.match((await guest.answer(SECOND)).answer, /Two[^]*turn 2/);
  assert.equal((await sandbox.runs()).length, 2);
});

for (const [times, status] of [
  [2, "completed"],
  [10, "unknown"],
]) {
  test(`a run ends as ${status} if get_session fails ${times} times`, async (t) => {
    const { sandbox, guest, untilIdle } = await start(t, { holdMs: 0, slowMs: 100 });
    await sandbox.inject({ tool: "get_session", toolError: "Something went wrong.", times });
    await guest.put(FIRST, { input: "Research", agent: "slow" });
    await untilIdle(1_000);
    assert.equal((await guest.show(FIRST)).status, status);
    assert.equal((await sandbox.runs()).length, 1);
  });
}
