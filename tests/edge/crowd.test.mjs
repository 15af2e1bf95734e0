// Takes a little over a minute: more runs are asked for than Endue's limit lets through in one.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { clearOfMidnight, until } from "./support.mjs";
import { refusal, visitor } from "./visitor.mjs";
import { GATEWAY, startWorker } from "./workerd.mjs";

const TURN = "c/turns/1";

describe("the gateway in real time", { concurrency: true }, () => {
  test("200 visitors at once: no upstream 429, no run sent twice, and the daily cap exact", crowd);
  test("a restart does not forget the minute's requests", restartedCrowd);
  test("after a restart, the alarm takes up a run that nobody asks about", unwatchedRun);
});

async function crowd(t) {
  const worker = await startWorker(t, { ...GATEWAY, GATEWAY_DAILY_CAP: 150 }, { answerMs: 20 });
  await clearOfMidnight();
  const outcomes = await Promise.all(
    Array.from({ length: 200 }, async (_, number) => {
      const [guest, input] = [visitor(worker), `Question ${number}.`];
      const [reply] = await Promise.all([guest.put(TURN, { input }), guest.put(TURN, { input })]);
      if (!reply.ok) return (await refusal(reply)).join(" ");
      const { answer } = (await guest.events(TURN)).at(-1);
      return answer.includes(input) ? "answered" : answer;
    }),
  );
  const counts = Object.entries(Object.groupBy(outcomes, String)).map(([outcome, all]) => [
    outcome,
    all.length,
  ]);
  assert.deepEqual(Object.fromEntries(counts), { answered: 150, "429 daily_cap": 50 });
  await assertWithinLimit(worker.sandbox, 150);
}

async function restartedCrowd(t) {
  const worker = await startWorker(t, GATEWAY);
  const askAll = (count, prefix) =>
    Array.from({ length: count }, async (_, number) => {
      const guest = visitor(worker);
      await guest.put(TURN, { input: `${prefix} ${number}` });
      return (await guest.events(TURN)).at(-1).status;
    });
  await Promise.all(askAll(97, "Before"));
  await worker.restart();
  assert.deepEqual(new Set(await Promise.all(askAll(20, "After"))), new Set(["completed"]));
  await assertWithinLimit(worker.sandbox, 117);
}

async function unwatchedRun(t) {
  const worker = await startWorker(t, GATEWAY, { approvalMs: null });
  const guest = visitor(worker);
  await guest.put(TURN, { input: "Ship it", agent: "careful" });
  await guest.reaches(TURN, ({ status }) => status === "awaiting_approval");
  await worker.restart();
  const before = (await worker.sandbox.requests()).length;
  await until(async () => (await worker.sandbox.requests()).length > before, 120);
  assert.equal((await worker.sandbox.requests()).at(-1).tool, "get_session");
}

async function assertWithinLimit(sandbox, runs) {
  const requests = await sandbox.requests();
  assert.deepEqual(
    requests.filter(({ status }) => status === 429),
    [],
  );
  assert.equal(requests.length, runs + 2, "one handshake, then one request for each run");
  assert.equal(new Set((await sandbox.runs()).map(({ input }) => input)).size, runs);
}
