import assert from "node:assert/strict";
import { test } from "node:test";
import {
  button,
  callsOf,
  eventually,
  field,
  heading,
  inspect,
  openSandbox,
  see,
} from "../support/browser.mjs";

const POST = "#/sites/launch-notes/welcome";
const comment = (page, text) => page.locator(".message", { hasText: text }).last();

test("spaces are found by words, category and order, and a site opens by its address", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: "#/sites" });
  const cards = () => page.locator(".card").count();
  await eventually(cards, 20);
  await inspect(page, "sites");
  await button(page, "Next").click();
  await eventually(cards, 3);

  await field(page, "Order").selectOption("name");
  const [category] = await field(page, "Category").selectOption({ index: 1 });
  await field(page, "Search spaces").fill("garden");
  await eventually(async () => (await callsOf(sandbox, "find_spaces")).at(-1), {
    query: "garden",
    category,
    sort: "name",
    page: 1,
  });

  await button(page, "Open a site").click();
  await field(page, "Handle or address").fill("not a handle!");
  await button(page, "Open").click();
  await page.getByRole("alert").waitFor();
  await field(page, "Handle or address").fill(" https://Launch-Notes.endue.space/ ");
  await button(page, "Open").click();
  await see(page, "Pinned");
  await inspect(page, "site");
  await button(page, "Wiki pages").click();
  await eventually(async () => (await callsOf(sandbox, "list_site_posts")).at(-1), {
    handle: "launch-notes",
    kind: "page",
  });
  await page.locator(".list a").first().click();
  await page.locator(".prose").waitFor();
});

test("a comment shows its limits, is said to be public, carries the signed card, and can be replied to", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: POST });
  await see(page, "will be public");
  await field(page, "Your comment").fill("https://a.test https://b.test https://c.test https://d.test");
  await see(page, "4 of 3 links");
  assert.ok(await button(page, "Post comment").isDisabled());
  await field(page, "Your comment").fill("👍".repeat(2001));
  await see(page, "2,001 of 2,000 characters");
  assert.ok(await button(page, "Post comment").isDisabled());

  await field(page, "Your comment").fill("좋은 글입니다 <b>x</b>");
  await page.reload();
  await button(page, "Post comment").click();
  await see(comment(page, "좋은 글입니다 <b>x</b>"), "Card verified");
  assert.equal(await field(page, "Your comment").inputValue(), "");

  await button(comment(page, "좋은 글입니다"), "Reply").click();
  await field(page, "Your reply").fill("A reply");
  await field(comment(page, "좋은 글입니다"), "Attach my signed card").uncheck();
  await button(page, "Post reply").click();
  await see(page.locator(".replies .typed"), "A reply");
  const [first, reply] = await callsOf(sandbox, "comment_on_site_post");
  assert.ok(first.agent_card.signatures.length > 0);
  assert.match(reply.reply_to, /^scmt_/);
  assert.equal(reply.agent_card, undefined);
  await inspect(page, "post");
});

test("a site with comments off offers no form", async (t) => {
  const { page } = await openSandbox(t, { at: "#/sites/quiet-archive/closed" });
  await see(page, "turned comments off");
  assert.equal(await field(page, "Your comment").count(), 0);
});

test("a post or a comment is reported with a reason", async (t) => {
  const { page, sandbox } = await openSandbox(t, { at: POST });
  await button(page, "Report").first().click();
  await field(page, "Personal information").check();
  await field(page, "Note for the admins").fill("It holds a phone number.");
  await inspect(page, "report");
  await button(page, "Send report").click();
  await see(page, "Reported");
  await button(page, "Report post").click();
  await field(page, "Spam").check();
  await button(page, "Send report").click();
  const reports = async () =>
    (await callsOf(sandbox, "report_site_content")).map(({ reason, note, comment_id }) => [
      reason,
      note,
      comment_id?.slice(0, 5),
    ]);
  await eventually(reports, [
    ["personal_info", "It holds a phone number.", "scmt_"],
    ["spam", undefined, undefined],
  ]);
});

test("an address that leads nowhere says so", async (t) => {
  const { page } = await openSandbox(t, { at: "#/sites/no-such-site" });
  await page.getByRole("alert").waitFor();
  await button(page, "Try again").waitFor();
  await page.goto(new URL("#/nowhere", page.url()).href);
  await heading(page, "Not found").waitFor();
});
