// The files of a folder, behind the interface that Cloudflare gives a Worker's static assets.
import { readFile } from "node:fs/promises";
import { extname } from "node:path";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

export function assetsIn(folder: URL) {
  return {
    async fetch(request: Request): Promise<Response> {
      // URL has resolved every dot segment, and Node refuses an encoded slash, so this stays in the folder.
      const { pathname } = new URL(request.url);
      const file = await readFile(new URL(`.${pathname}`, folder)).catch(() => null);
      if (!file) return new Response("There is no such file.", { status: 404 });
      const type = TYPES[extname(pathname)] ?? "application/octet-stream";
      return new Response(file, { headers: { "content-type": type, "content-length": `${file.length}` } });
    },
  };
}
