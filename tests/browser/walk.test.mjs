// A seeded walk through a conversation and a room, by a person who does everything at the worst moment.
// WALK_SEEDS=3,4,5 takes other walks.
import assert from "node:assert/strict";
import { test } from "node:test";
import { answers, ask, callsOf, eventually, field, inputsOfRuns, openSandbox } from "../support/browser.mjs";
import { seeded } from "../support/seeded.mjs";

const SEEDS = (process.env.WALK_SEEDS ?? "1,2").split(",").map(Number);
const STEPS = 70;
const ROOM = "#/spaces/spc_launch/room_general";
const WORDS = /w\d+x/g;

const FAULTS = [
  { delayMs: 700 },
  { delayMs: 1_500, drop: true, afterRun: true },
  { drop: true, afterRun: true },
  { status: 502, afterRun: true },
  { status: 403 },
  { status: 429, retryAfter: 1 },
];

/** What a page says about each message: its text, and the words beside it. */
const shownTurns = (page) =>
  page.locator(".turn, .pending").evaluateAll((turns) =>
    turns.map((turn) => ({
      text: turn.querySelector(".question, .typed").textContent,
      answer: turn.querySelector(".prose blockquote")?.textContent.trim(),
      isNotSent: turn.textContent.includes("Not sent"),
    })),
  );

class Walk {
  /** Each word is typed once, so it tells which message it went into. */
  typed = new Set();
  /** The texts that were in a box when Enter or Send was pressed. */
  sent = new Set();
  isOffline = false;

  constructor(app, random, tool) {
    Object.assign(this, app, { random, tool, tabs: [app.page], address: app.page.url() });
  }

  box = (tab) => field(tab, "Message");
  ran = async () => (this.tool === "invoke_agent" ? inputsOfRuns(this.sandbox) : this.posted());

  async posted() {
    const accepted = (await this.sandbox.requests()).filter(
      (it) => it.tool === this.tool && ![403, 429].includes(it.status),
    );
    return [...new Map(accepted.map((it) => [it.arguments.client_message_id, it.arguments.text])).values()];
  }

  async type(tab) {
    const word = `w${this.typed.size}x`;
    this.typed.add(word);
    await this.box(tab).focus();
    await tab.keyboard.type(`${word} `);
  }

  async press(tab, act) {
    const text = (await this.box(tab).inputValue()).trim();
    this.sent.add(text);
    await act();
  }

  enter = (tab) => this.press(tab, () => this.box(tab).press("Enter"));
  doubleClick = (tab) => this.press(tab, () => tab.locator(".composer button").dblclick({ force: true }));
  typeAndEnter = (tab) => this.type(tab).then(() => this.enter(tab));
  retry = (tab) =>
    tab
      .getByRole("button", { name: "Retry" })
      .first()
      .dblclick({ timeout: 200 })
      .catch(() => {});
  spoilReply = () => this.sandbox.inject({ tool: this.tool, ...this.random.pick(FAULTS) });
  pause = (tab) => tab.waitForTimeout(this.random.upTo(600));
  toggleNetwork = () => this.setOffline(!this.isOffline && this.random.fraction() < 0.7);

  async setOffline(isOffline) {
    await this.context.setOffline((this.isOffline = isOffline));
  }

  async reload(tab) {
    await this.setOffline(false);
    await tab.reload();
    await this.box(tab).waitFor();
  }

  /** A closing tab's own draft is sent first: the device keeps one draft for each box. */
  async replaceTab(tab) {
    await this.setOffline(false);
    if (this.tabs.length > 1) {
      await this.sendDraft(tab);
      await this.tabs.splice(this.tabs.indexOf(tab), 1)[0].close();
    }
    this.tabs.push(await this.newTab(this.address));
    await this.box(this.tabs.at(-1)).waitFor();
  }

  async sendDraft(tab) {
    await eventually(async () => (await this.enter(tab), this.box(tab).inputValue()), "");
  }

  async step() {
    const {
      type,
      typeAndEnter,
      enter,
      doubleClick,
      retry,
      spoilReply,
      pause,
      toggleNetwork,
      reload,
      replaceTab,
    } = this;
    const acts = [
      type,
      typeAndEnter,
      typeAndEnter,
      enter,
      doubleClick,
      retry,
      spoilReply,
      pause,
      pause,
      toggleNetwork,
      reload,
      replaceTab,
    ];
    const tab = this.random.pick(this.tabs);
    await this.random.pick(acts).call(this, tab);
    if (!tab.isClosed()) await this.assertTruthful(tab);
  }

  async assertTruthful(tab) {
    const ranBefore = await this.ran();
    for (const { text, answer, isNotSent } of await shownTurns(tab)) {
      if (answer !== undefined) assert.equal(answer, text, "an answer under another question");
      // A tab hears of another's Retry a moment later.
      if (isNotSent && ranBefore.includes(text)) {
        await eventually(
          async () => (await shownTurns(tab)).some((it) => it.text === text && it.isNotSent),
          false,
        );
      }
    }
  }

  /** Every page of the conversation, or the room's messages that are not posted. */
  async allTurns() {
    const tab = await this.newTab(this.address);
    await tab.locator(".prose").first().waitFor();
    // A space takes ten posts a minute.
    await tab.locator(".busy").last().waitFor({ state: "detached", timeout: 120_000 });
    const turns = await shownTurns(tab);
    for (const earlier = tab.getByRole("button", { name: "Earlier messages" }); await earlier.count();) {
      await earlier.click();
      turns.unshift(...(await shownTurns(tab)));
    }
    return turns;
  }
}

async function walk(app, seed, tool) {
  const person = new Walk(app, seeded(seed * 7919), tool);
  for (let step = 0; step < STEPS; step++) await person.step();
  await person.setOffline(false);
  for (const tab of person.tabs) await person.sendDraft(tab);
  const [turns, ran] = [await person.allTurns(), await person.ran()];

  assert.ok(ran.length > 5, `only ${ran.length} ran`);
  assert.deepEqual(ran, [...new Set(ran)], "a message ran twice");
  assert.deepEqual(
    ran.filter((text) => text !== "Begin" && !person.sent.has(text)),
    [],
    "a run without a send",
  );
  const kept = new Set([...ran, ...turns.map(({ text }) => text)].flatMap((text) => text.match(WORDS) ?? []));
  assert.deepEqual([...person.typed.difference(kept)], [], "typed text was lost");
  for (const { text, answer, isNotSent } of turns) {
    assert.ok(!(isNotSent && ran.includes(text)), `"${text}" ran, and is said not to be sent`);
    if (tool === "invoke_agent") assert.equal(answer, ran.includes(text) ? text : undefined);
  }
}

for (const seed of SEEDS) {
  const sandbox = { answerMs: 150, rateLimits: false };

  test(`a walk through a conversation, seed ${seed}`, async (t) => {
    const app = await openSandbox(t, { sandbox });
    await ask(app.page, "Concierge", "Begin");
    await answers(app.page).waitFor();
    await walk(app, seed, "invoke_agent");
  });

  test(`a walk through a room, seed ${seed}`, async (t) => {
    const app = await openSandbox(t, { sandbox, at: ROOM });
    await eventually(async () => (await callsOf(app.sandbox, "get_space")).length > 0, true);
    await walk(app, seed, "post_to_room");
  });
}
