import { once } from "node:events";
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

/** A loopback server that records what it is sent, and closes with the test. */
export async function upstream(t, handle = (_, response) => response.end("ok")) {
  const seen = [];
  const server = createServer(async (incoming, response) => {
    const received = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await text(incoming),
    };
    seen.push(received);
    handle(received, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  t.after(close);
  return { url: `http://127.0.0.1:${server.address().port}`, seen, close };
}

/** The status of a GET whose headers `fetch` would not let us choose. */
export async function statusOf(url, headers) {
  const [response] = await once(request(url, { headers, agent: false }).end(), "response");
  response.resume();
  return response.statusCode;
}

/** Waits for `check` to give something truthy, and returns that. */
export async function until(check, seconds = 60) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Still false after ${seconds} s: ${check}`);
}

const DAY = 86_400_000;

/** The gateway's counts start afresh at midnight UTC, which must not fall among the questions. */
export async function clearOfMidnight() {
  const left = DAY - (Date.now() % DAY);
  if (left < 30_000) await sleep(left);
}
