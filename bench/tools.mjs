// The tools that the build and the tests have already installed.
import { createRequire } from "node:module";

const from = (folder) => createRequire(new URL(`../${folder}/package.json`, import.meta.url));

export const { build } = from("scripts")("esbuild");
export const { chromium } = from("tests")("playwright-core");
export const { default: workerd } = from("tests")("workerd");
