import { after } from "node:test";
import { chromium } from "playwright-core";

/** Starts Chromium, until the tests around the call have ended. */
export async function launch() {
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  after(() => browser.close());
  return browser;
}
