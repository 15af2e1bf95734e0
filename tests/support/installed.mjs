import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { after } from "node:test";
import { promisify } from "node:util";
import { serve } from "./serve.mjs";

export const root = resolve(import.meta.dirname, "../..");
export const tarball = join(root, "target/npm/endue-client.tgz");

/** An empty project outside the checkout, removed after the file's tests. */
export async function project() {
  const folder = await mkdtemp(join(tmpdir(), "endue-client-"));
  after(() => rm(folder, { recursive: true, force: true }));
  const write = (name, content) => writeFile(join(folder, name), content);
  await write("package.json", '{ "type": "module", "private": true }');
  return {
    folder,
    write,
    run: (command, args, env) =>
      promisify(execFile)(command, args, { cwd: folder, env: { ...process.env, ...env }, maxBuffer: 1e8 }),
  };
}

/** A project that has installed the packed package. */
export async function installed() {
  const fresh = await project();
  await fresh.run("npm", ["install", "--no-audit", "--no-fund", tarball]);
  return fresh;
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };

/** Serves a folder, and gives its origin. */
export async function serveFolder(folder, headers = {}) {
  const { url, close } = await serve(async (request) => {
    const path = new URL(request.url).pathname;
    const body = await readFile(join(folder, path)).catch(() => null);
    return new Response(body, {
      status: body ? 200 : 404,
      headers: { "content-type": TYPES[extname(path)], ...headers },
    });
  });
  after(close);
  return new URL(url).origin;
}
