// A visitor does random things to <endue-chat> on a bad network. WALK_SEEDS, such as "10-40" or "7,9",
// chooses other walks. A seed fixes the visitor's choices, but not the timing of the browser or the Worker.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { seeded } from "../support/seeded.mjs";
import { openChat, PATIENCE_MS, storageReaches } from "./chat-page.mjs";
import { until } from "./support.mjs";

const STEPS = 70;
const MAX_TABS = 3;
const SEEDS = (process.env.WALK_SEEDS ?? "1-3").split(",").flatMap((range) => {
  const [first, last = first] = range.split("-").map(Number);
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
});

/** Three words fit in a message, so the gateway refuses some. */
const SETTINGS = { GATEWAY_MAX_INPUT: 16, GATEWAY_RUNS_PER_MINUTE: 500, GATEWAY_RUNS_PER_DAY: 500 };
const ENDUE_FAULTS = [
  { delayMs: 700 },
  { status: 403 },
  { status: 403, times: 2 },
  { drop: true },
  { drop: true, afterRun: true },
  { status: 502, afterRun: true },
];
const FINAL = /turn \d+|Not sent\.|may have received|could not answer/;

/** Each word is typed once, which lets it be followed to its runs. */
const wordsOf = (text) => text.match(/w\d+x/g) ?? [];

class Walk {
  typed = [];
  /** The text in the box at each Enter or Send. */
  sent = new Set();
  /** The words of each question that the visitor chose to ask again, once for each time. */
  askedAgain = [];
  trail = [];
  isOffline = false;
  isNetworkBad = true;

  constructor(chat, seed) {
    this.chat = chat;
    this.tabs = [chat];
    this.tab = chat;
    // Neighbouring seeds would begin alike.
    this.random = seeded(seed * 7919 + 104_729);
    this.network = seeded(seed * 104_729 + 7919);
  }

  /** Each step, with how often it is chosen. */
  steps = [
    [6, this.type],
    [7, this.typeAndEnter],
    [3, this.enter],
    [2, this.doubleClickSend],
    [1, this.touchDraft],
    [5, this.pressAction],
    [1, this.newChat],
    [2, this.reload],
    [2, this.openTab],
    [1, this.closeTab],
    [4, this.changeTab],
    [2, this.toggleOffline],
    [3, this.spoilEndue],
    [6, this.linger],
  ].flatMap(([weight, step]) => Array(weight).fill(step));

  async type() {
    const word = `w${this.typed.length}x`;
    this.typed.push(word);
    await this.tab.input.press("Control+End");
    await this.tab.page.keyboard.type(word);
  }

  async typeAndEnter() {
    await this.type();
    await this.enter();
  }

  async enter() {
    this.sent.add(await this.tab.input.inputValue());
    await this.tab.input.press("Enter");
  }

  async doubleClickSend() {
    this.sent.add(await this.tab.input.inputValue());
    await this.tab.button("Send").dblclick({ force: true });
  }

  async touchDraft() {
    for (const key of ["Control+End", "Space", "Backspace"]) await this.tab.input.press(key);
  }

  async pressAction() {
    // The choice and the clicks are one task of the page, so the button cannot move in between.
    const pressed = await this.tab.page.getByRole("log").evaluate((log, fraction) => {
      const buttons = [...log.querySelectorAll("button")].filter(
        ({ textContent }) => textContent !== "Remove",
      );
      const button = buttons[Math.floor(fraction * buttons.length)];
      const question = button?.closest(".entry").querySelector("[part=question]").lastChild.textContent;
      button?.click();
      button?.click();
      return { name: button?.textContent, question };
    }, this.random.fraction());
    if (pressed.name === "Ask again") this.askedAgain.push(...wordsOf(pressed.question));
    this.trail.push(pressed.name);
  }

  newChat() {
    return this.tab.press("New chat");
  }

  async reload() {
    if (!this.isOffline) await this.tab.page.reload();
  }

  async openTab() {
    if (this.isOffline || this.tabs.length >= MAX_TABS) return;
    this.tabs.push(await this.chat.newTab());
    await this.turnTo(this.tabs.at(-1), false);
  }

  async closeTab() {
    if (this.isOffline) return;
    const closing = this.tab;
    this.tabs = this.tabs.filter((tab) => tab !== closing);
    if (this.tabs.length) await this.turnTo(this.tabs[0], false);
    await closing.page.close();
    if (!this.tabs.length) this.tabs = [(this.tab = await this.chat.newTab())];
  }

  changeTab() {
    return this.turnTo(this.random.pick(this.tabs), this.random.upTo(1) === 1);
  }

  async turnTo(next, fallsAsleep) {
    await this.tab.setAsleep(fallsAsleep);
    await storageReaches(this.tab, next);
    await next.setAsleep(false);
    await next.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
    this.tab = next;
  }

  async toggleOffline() {
    this.isOffline = !this.isOffline && this.random.upTo(1) === 1;
    await this.chat.context.setOffline(this.isOffline);
  }

  spoilEndue() {
    return this.chat.worker.sandbox.inject({ tool: "invoke_agent", ...this.random.pick(ENDUE_FAULTS) });
  }

  linger() {
    return sleep(this.random.upTo(700));
  }

  /** Drops or delays a request of the page, or its reply. */
  async carry(route) {
    if (this.isOffline) return route.abort();
    const fate = this.isNetworkBad ? this.network.upTo(11) : undefined;
    if (fate === 0) return route.abort();
    if (fate === 1) await sleep(700);
    if (fate !== 2 && fate !== 3 && fate !== 4) return route.continue();
    const response = await route.fetch();
    if (fate === 2) return route.abort();
    await sleep(700);
    await route.fulfill({ response });
  }

  allowedRuns(word) {
    return 1 + this.askedAgain.filter((other) => other === word).length;
  }

  /** The rows of the tab in front that say "Not sent" of a question that had run before they were read. */
  async falselyUnsent() {
    const ran = (await this.chat.runs()).flatMap(wordsOf);
    const hasRun = (word) => ran.filter((other) => other === word).length >= this.allowedRuns(word);
    const rows = await this.tab.rows();
    return rows.filter(({ question, outcome }) => /Not sent/.test(outcome) && wordsOf(question).some(hasRun));
  }

  async check() {
    const runs = await this.chat.runs();
    for (const input of runs) assert.ok(this.sent.has(input), `"${input}" ran, and nobody sent it`);
    for (const word of this.typed) {
      const count = runs.filter((input) => wordsOf(input).includes(word)).length;
      assert.ok(count <= this.allowedRuns(word), `${word} ran ${count} times`);
    }
    for (const { question, outcome } of await this.tab.rows()) {
      if (/turn \d+/.test(outcome)) assert.deepEqual(wordsOf(outcome), wordsOf(question), "another's answer");
    }
    if ((await this.falselyUnsent()).length) {
      for (const other of this.tabs) await storageReaches(other, this.tab);
      assert.deepEqual(await this.falselyUnsent(), [], "shown as not sent, though it ran");
    }
  }

  /** Mends the network, sends every draft that is left, and waits for each question to end. */
  async finish() {
    this.isNetworkBad = this.isOffline = false;
    await this.chat.context.setOffline(false);
    for (const tab of this.tabs) {
      await this.turnTo(tab, false);
      await this.enter();
    }
    // The draft of a closed tab comes back in a page that has none of its own.
    for (let left = this.typed.length; left > 0; left--) {
      await this.reload();
      if (!(await this.tab.input.inputValue())) break;
      await this.enter();
    }

    this.typed.push("w999x");
    await this.tab.input.fill("w999x");
    await this.enter();
    const hasEnded = (rows) =>
      rows.at(-1)?.question === "w999x" && rows.every(({ outcome }) => FINAL.test(outcome));
    // A walk that never ends says more by what it lost or ran twice, so that is checked first.
    const isStuck = await until(async () => hasEnded(await this.tab.rows()), PATIENCE_MS / 1000).then(
      () => false,
      () => true,
    );
    await this.check();

    const kept = [...(await this.chat.runs()), ...(await this.tab.questions())].flatMap(wordsOf);
    assert.deepEqual(
      this.typed.filter((word) => !kept.includes(word)),
      [],
      "typed, and neither run nor shown",
    );
    assert.ok(!isStuck, "a question is still under way");
  }
}

for (const seed of SEEDS) {
  test(`walk ${seed}: no run without a send of its own, no text lost, and nothing false on screen`, async (t) => {
    const chat = await openChat(t, { settings: SETTINGS, sandbox: { answerMs: 100 } });
    const walk = new Walk(chat, seed);
    // A request fails by itself when its page closes.
    await chat.context.route("**/conversations/**", (route) =>
      walk.carry(route).catch(() => route.abort().catch(() => {})),
    );
    try {
      for (let count = 0; count < STEPS; count++) {
        const step = walk.random.pick(walk.steps);
        walk.trail.push(step.name);
        await step.call(walk);
        await walk.check();
      }
      await walk.finish();
    } catch (error) {
      t.diagnostic(walk.trail.filter(Boolean).join(" "));
      t.diagnostic(JSON.stringify({ runs: await chat.runs(), rows: await walk.tab.rows() }));
      throw error;
    }
    const runs = await chat.runs();
    t.diagnostic(`${walk.typed.length} words, ${runs.length} runs`);
    assert.notEqual(runs.length, 0);
  });
}
