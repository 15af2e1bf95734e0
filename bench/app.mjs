// The app: its first load beside MCP Inspector's, and how it responds to large inputs.
import { brotliCompressSync } from "node:zlib";
import { startEverything } from "../tests/support/everything.mjs";
import { startLocalServer } from "../tests/support/local-server.mjs";
import { LARGE_INPUTS } from "./app-inputs.mjs";
import { startInspector } from "./inspector.mjs";
import { figure, inRounds, median, table } from "./report.mjs";
import { chromium } from "./tools.mjs";

const LOAD_ROUNDS = 9;
const INPUT_ROUNDS = 3;

/** In a fresh profile: milliseconds from navigation until `ready` has been painted, and the code loaded. */
async function firstLoad(browser, { url, ready }) {
  const page = await browser.newPage();
  const bodies = [];
  page.on("response", (response) => /\.(js|css|wasm)$/.test(response.url()) && bodies.push(response.body()));
  await page.addInitScript((selector) => {
    window.usable = new Promise((resolve) => {
      const look = () =>
        document.querySelector(selector)
          ? setTimeout(() => resolve(performance.now()))
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  }, ready);
  await page.goto(url, { waitUntil: "commit" });
  const milliseconds = await page.evaluate("usable");
  const files = await Promise.all(bodies);
  await page.close();
  return { milliseconds, files };
}

async function firstLoads(browser) {
  const [server, everything] = [await startLocalServer(), await startEverything()];
  const inspector = await startInspector(everything.url);
  const apps = {
    ours: { url: server.url, ready: ".welcome input" },
    inspector: { url: inspector.url, ready: "[role=switch]" },
  };
  const rounds = await inRounds(LOAD_ROUNDS, (name) => firstLoad(browser, apps[name]), Object.keys(apps));
  await Promise.all([server.close(), everything.close(), inspector.close()]);

  const kilobytes = (name) =>
    rounds[0][name].files.reduce((sum, file) => sum + brotliCompressSync(file).length, 0) / 1000;
  const time = (name) => median(rounds.map((round) => round[name].milliseconds));
  const [ours, theirs] = [kilobytes("ours"), kilobytes("inspector")];
  const timeRatio = median(rounds.map((round) => round.ours.milliseconds / round.inspector.milliseconds));
  return table(
    ["First load", "endue-client", "MCP Inspector", "ours ÷ Inspector"],
    [
      ["JS, CSS and wasm, KB brotli", ours.toFixed(1), theirs.toFixed(1), (ours / theirs).toFixed(2)],
      [
        "until it can be used, ms on loopback",
        figure(time("ours")),
        figure(time("inspector")),
        timeRatio.toFixed(2),
      ],
    ],
  );
}

/** Runs in the page before the app does. */
function instrument() {
  window.longest = 0;
  new PerformanceObserver((list) => {
    window.longest = Math.max(window.longest, ...list.getEntries().map((task) => task.duration));
  }).observe({ type: "longtask" });
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = async (...input) => {
    const result = await instantiateStreaming(...input);
    window.wasmMemory = result.instance.exports.memory;
    return result;
  };
}

/** The longest task of each step, and the memory early and late in paging. */
async function largeInput(browser, { sandbox, prepare, steps, turnPage }) {
  const [server, page] = [await startLocalServer({ rateLimits: false, ...sandbox }), await browser.newPage()];
  await page.addInitScript(instrument);
  await page.goto(server.url);
  await page.getByText("Try the sandbox").click();
  await page.locator(".card").first().waitFor();
  await prepare?.(page);

  const devtools = await page.context().newCDPSession(page);
  const megabytes = async (pages) => {
    for (let turn = 0; turn < pages; turn++) await turnPage(page, turn);
    await devtools.send("HeapProfiler.collectGarbage");
    const { usedSize, embedderHeapUsedSize } = await devtools.send("Runtime.getHeapUsage");
    return (usedSize + embedderHeapUsedSize + (await page.evaluate("wasmMemory.buffer.byteLength"))) / 1e6;
  };
  const [tasks, memory] = [{}, []];
  for (const [name, step] of Object.entries(steps)) {
    await page.waitForTimeout(300);
    await page.evaluate("longest = 0");
    await step(page);
    await page.waitForTimeout(300);
    tasks[name] = await page.evaluate("longest");
    if (memory.length === 0) memory.push(await megabytes(6), await megabytes(34));
  }
  await page.close();
  await server.close();
  return { tasks, memory };
}

async function largeInputs(browser) {
  const rows = [];
  for (const [label, input] of Object.entries(LARGE_INPUTS)) {
    const rounds = [];
    while (rounds.length < INPUT_ROUNDS) rounds.push(await largeInput(browser, input));
    const typical = (read) => median(rounds.map(read));
    // The browser reports no task under 50 ms.
    const tasks = Object.keys(input.steps).map(
      (name) => `${name} ${typical((round) => round.tasks[name]) || "< 50"}`,
    );
    const memory = [0, 1].map((index) => typical((round) => round.memory[index]).toFixed(1));
    rows.push([label, tasks.join("; "), memory.join(" → ")]);
  }
  return table(["Large input", "longest task of each step, ms", "MB after 6 → 40 pages"], rows);
}

export async function measure() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  try {
    return `${await firstLoads(browser)}\n\n${await largeInputs(browser)}`;
  } finally {
    await browser.close();
  }
}
