// The large inputs of the app's benchmark. Each step waits for its result. Pages are turned after the
// first step. Selectors are CSS, since a search by role would itself be a long task in the page.
const AGENT = "ag_01K5ANDB0X0000000000000001";

const visit = (page, address) => page.evaluate((hash) => void (location.hash = hash), address);
const press = (page, text) => page.locator(`button:text-is("${text}")`).click();
const shown = (page, selector) => page.locator(selector).first().waitFor();
const type = (page, label, text) =>
  page.locator(`[aria-label="${label}"]`).pressSequentially(text, { delay: 60 });

/** Presses a button, and waits until the first `selector` has other text. */
async function turn(page, label, selector) {
  const before = await page.locator(selector).first().textContent();
  await press(page, label);
  await page.waitForFunction(
    ([selector, before]) => (document.querySelector(selector)?.textContent ?? before) !== before,
    [selector, before],
  );
}

/** Stores a conversation of 1,000 questions and 1,000 answers, each with a table and code. */
async function storeConversation(page) {
  await page.evaluate(async (agent) => {
    const done = (request, event) =>
      new Promise((resolve) => request.addEventListener(event, () => resolve(request.result)));
    const transaction = (await done(indexedDB.open("endue-client"), "success")).transaction(
      "records",
      "readwrite",
    );
    const put = (key, value) => transaction.objectStore("records").put(JSON.stringify(value), key);
    const peer = { kind: "agent", id: agent, name: "Concierge" };
    put("conversation/sandbox/long", { peer, title: "Long", session: null, open_turn: null, updated_at: 0 });
    for (let number = 1000; number < 2000; number++) {
      const text = `${"주문이 **늘었습니다**. Orders rose again. ".repeat(12)}\n\n| a | b |\n| - | - |\n${"| 1 | 2 |\n".repeat(5)}\n\`\`\`js\nconst n = ${number};\n\`\`\``;
      const ended = { status: "completed", text, result: null, at: 0 };
      put(`turn/sandbox/long/0${number}`, { question: `Question ${number}`, asked_at: 0, state: { ended } });
    }
    await done(transaction, "complete");
  }, AGENT);
  await page.reload();
  await shown(page, ".card");
}

export const LARGE_INPUTS = {
  "5,000 outputs": {
    sandbox: { bulk: true },
    turnPage: (page) => turn(page, "Next", ".list a"),
    steps: {
      open: (page) => visit(page, "#/outputs?path=/archive/").then(() => shown(page, ".list a")),
      "next page": (page) => turn(page, "Next", ".list a"),
      search: (page) => type(page, "Search files", "zzz").then(() => shown(page, ".empty")),
    },
  },
  "a 2,000-message conversation": {
    prepare: storeConversation,
    turnPage: (page) => turn(page, "Earlier messages", ".question"),
    steps: {
      open: (page) => visit(page, `#/agents/${AGENT}/long`).then(() => shown(page, ".question")),
      "earlier page": (page) => turn(page, "Earlier messages", ".question"),
      "type and send": (page) =>
        type(page, "Message", "One more\n").then(() => shown(page, 'blockquote:has-text("One more")')),
      search: (page) => type(page, "Search history", "1777").then(() => shown(page, ".pane a")),
    },
  },
  "a 900 KB CSV": {
    sandbox: { bulk: true },
    prepare: (page) => visit(page, "#/outputs?q=large.csv").then(() => shown(page, ".list a")),
    turnPage: (page) => turn(page, "Next", "tbody tr"),
    steps: {
      open: (page) =>
        page
          .locator(".list a")
          .click()
          .then(() => shown(page, "tbody tr")),
      sort: (page) =>
        page
          .locator("th button")
          .nth(1)
          .click()
          .then(() => shown(page, "[aria-sort]")),
      filter: (page) =>
        type(page, "Filter rows", "123").then(() => shown(page, '[role=status]:has-text(" of ")')),
      source: (page) => press(page, "Source").then(() => shown(page, ".source")),
      "open the editor": (page) =>
        page
          .locator('a:text-is("Edit")')
          .click()
          .then(() => shown(page, ".editor textarea")),
      "type in it": (page) => page.locator(".editor textarea").pressSequentially("abc", { delay: 200 }),
    },
  },
  "500 tools": {
    sandbox: { exayardTools: 500 },
    async prepare(page) {
      await visit(page, "#/connections/new");
      await page.locator('[aria-label="Service"]').selectOption("sandbox");
    },
    turnPage: (page, count) => turn(page, count % 2 ? "Previous" : "Next", ".pane a"),
    steps: {
      open: (page) => press(page, "Save and connect").then(() => shown(page, ".pane a")),
      choose: (page) =>
        page
          .locator(".pane a")
          .first()
          .click()
          .then(() => shown(page, ".members")),
      search: (page) =>
        type(page, "Search", "remove ven").then(() => shown(page, '.pane p:text-matches("^[1-9] of")')),
      async palette(page) {
        await page.keyboard.press("Control+k");
        await page.keyboard.type("get_bid", { delay: 60 });
        await shown(page, '[aria-selected=true]:has-text("get_bid")');
      },
    },
  },
};
