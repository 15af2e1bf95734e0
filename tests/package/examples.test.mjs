import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { globSync } from "node:fs";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { Identity } from "endue-client/identity";
import { launch } from "../support/chromium.mjs";
import { installed, root, serveFolder } from "../support/installed.mjs";
import { startLocalServer } from "../support/local-server.mjs";
import { until } from "../support/scripted.mjs";

const server = await startLocalServer({ replyMs: 3_600_000 });
after(() => server.close());
const ENDUE_URL = server.config.sandbox.endue;
const { folder, run, write } = await installed();
await cp(join(root, "examples"), folder, { recursive: true });

test("the script asks an agent", async () => {
  const { stdout } = await run("node", ["ask.mjs", "Any news?"], { ENDUE_URL, ENDUE_API_KEY: "sk_sandbox" });
  assert.match(stdout, /Any news\?/);
});

async function converse(fault, questions) {
  const { sandbox, config, close } = await startLocalServer();
  try {
    // The questions before the last pass unharmed.
    if (questions.length > 1)
      await sandbox.inject({ tool: "invoke_agent", delayMs: 1, times: questions.length - 1 });
    await sandbox.inject({ tool: "invoke_agent", ...fault });
    const env = { ENDUE_URL: config.sandbox.endue, ENDUE_API_KEY: "sk_sandbox" };
    const args = ["lost-reply.ts", "ag_01K5ANDB0X0000000000000001", ...questions];
    const { stdout, stderr } = await run("node", args, env).catch((error) => error);
    return {
      answered: stdout
        .split("\n")
        .filter(Boolean)
        .map((answer) => questions.findLast((it) => answer.includes(it))),
      inDoubt: /"(.*)" may have run/.exec(stderr)?.[1],
      ran: (await sandbox.runs()).map(({ input }) => input),
    };
  } finally {
    await close();
  }
}

test("a lost reply is found if it can be, and no other answer takes its place", async () => {
  const [first, second] = ["Question one", "Question two"];
  assert.deepEqual(await converse({ drop: true, afterRun: true }, [first]), {
    answered: [],
    inDoubt: first,
    ran: [first],
  });
  assert.deepEqual(await converse({ drop: true }, [first, second]), {
    answered: [first],
    inDoubt: second,
    ran: [first],
  });
  assert.deepEqual(await converse({ drop: true, afterRun: true }, [first, second]), {
    answered: [first, second],
    inDoubt: undefined,
    ran: [first, second],
  });
});

test("the docs' snippets for a lost reply are that example's text, which passes tsc --strict", async () => {
  const example = await readFile(join(folder, "lost-reply.ts"), "utf8");
  const pages = ["README.md", ...globSync("docs/*.md", { cwd: root })];
  const docs = (await Promise.all(pages.map((page) => readFile(join(root, page), "utf8")))).join("\n");
  const snippets = [...docs.matchAll(/^```\w+\n([^]*?)^```/gm)].map(([, code]) => code);
  const handling = snippets.filter((code) => /outcomeUnknown|sessions\.check/.test(code));
  assert.ok(handling.length > 0);
  for (const snippet of handling) assert.ok(example.includes(snippet), snippet);

  const types = ["--types", "node", "--typeRoots", join(root, "scripts/node_modules/@types")];
  const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", ...types];
  await run("tsc", [...flags, "lost-reply.ts"]).catch((error) => assert.fail(error.stdout));
});

test("the page, of under 50 lines, holds a conversation", async () => {
  assert.ok((await readFile(join(folder, "chat.html"), "utf8")).split("\n").length < 50);
  const tab = await (await launch()).newPage();
  await tab.goto(`${await serveFolder(root)}/examples/chat.html`);
  for (const question of ["<b>First</b>", "Second"]) {
    await tab.getByLabel("Question").fill(question);
    await tab.getByRole("button").click();
    await tab.getByText("Concierge:").filter({ hasText: question }).waitFor();
  }
  assert.equal(await tab.locator("b").count(), 0);
});

test("the guest accepts an invitation, answers its mentions and comments, each once across a restart", async (t) => {
  const identity = await Identity.generate();
  const { did, key_id } = await server.sandbox.registerKey({ public_jwk: identity.publicJwk() });
  await write("key.pem", identity.privatePem());
  const done = async (tool) =>
    (await server.sandbox.requests()).filter((request) => request.tool === tool).length;
  function start(...args) {
    const env = { ...process.env, ENDUE_URL, DID: did, KEY_ID: key_id };
    const agent = spawn("node", ["guest-agent.mjs", "key.pem", "checkpoint.json", ...args], {
      cwd: folder,
      env,
      stdio: ["ignore", "ignore", "inherit"],
    });
    t.after(() => agent.kill());
    return agent;
  }

  const first = start("launch-notes");
  await until(async () => (await done("post_to_room")) === 2);
  const polls = await done("list_inbox");
  await until(async () => (await done("list_inbox")) > polls);
  first.kill();
  await server.sandbox.mention("Still there?", did);
  start();
  await until(async () => (await done("post_to_room")) >= 3);
  assert.deepEqual(
    await Promise.all(["accept_space_invite", "comment_on_site_post", "post_to_room"].map(done)),
    [1, 1, 3],
  );
});
