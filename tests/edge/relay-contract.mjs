// What the relay promises, wherever it runs. The local server's and the Worker's tests both apply it.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request as httpRequest } from "node:http";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { until, upstream } from "./support.mjs";

const askRelay = (origin, headers) => fetch(`${origin}/relay`, { method: "POST", headers });

/** The headers of a write whose reply is to be held. */
export const held = (id) => ({ "relay-write-id": id, "relay-hold": "1" });
export const release = async (origin, id) => (await askRelay(origin, { "relay-release": id })).status;

/** "nothing", the relay's verdict on the write, or the server's status and body. */
export async function collect(origin, id, headers) {
  const response = await askRelay(origin, { "relay-collect": id, ...headers });
  const [kind, body] = [response.headers.get("relay-held"), await response.text()];
  if (kind === "outcome") return response.headers.get("relay-error") ?? `${response.status} ${body}`;
  return kind ?? `not asked: ${response.status}`;
}

/** `start(t, target)` gives the origin of a relay that may reach `target`. */
export function testRelayContract(start, { answersEarly = true } = {}) {
  async function setUp(t, handle) {
    const server = await upstream(t, handle);
    const origin = await start(t, server.url);
    const send = (path, { headers, ...init } = {}) =>
      fetch(`${origin}/relay`, {
        method: "POST",
        ...init,
        headers: { "relay-url": server.url + path, ...headers },
      });
    const write = (path, id = randomUUID(), init) =>
      send(path, { body: "{}", headers: { "relay-write-id": id }, ...init });

    /** Sends a request, and resets its connection once the server has it. workerd notices no gentler end. */
    async function abandon(method, headers) {
      const options = { method, agent: false, headers: { "relay-url": server.url, ...headers } };
      const [before, pending] = [server.seen.length, httpRequest(`${origin}/relay`, options).end()];
      await until(() => server.seen.length > before);
      await new Promise((resolve) =>
        pending
          .on("error", () => {})
          .socket.resetAndDestroy()
          .once("close", resolve),
      );
    }
    return { ...server, origin, send, write, abandon };
  }
  const outcome = (response) => [response.status, response.headers.get("relay-error")];

  test("passes the request and the reply, without what belongs to our origin", async (t) => {
    const passed = { "mcp-session-id": "s1", "www-authenticate": 'DIDWba nonce="n"', "retry-after": "3" };
    const { send, seen, origin } = await setUp(t, (_, response) => {
      const own = { "set-cookie": "a=1", "clear-site-data": '"*"', "relay-error": "lost" };
      response.writeHead(429, { ...passed, ...own, "content-type": "text/html", "content-encoding": "gzip" });
      response.end(gzipSync("<script>한글</script>"));
    });
    const sent = { authorization: "Bearer k", "mcp-protocol-version": "2025-06-18", "x-custom": "1" };
    for (const writeId of [{}, { "relay-write-id": randomUUID() }]) {
      const response = await send("/mcp?a=%20b", {
        body: "본문",
        headers: { ...sent, ...writeId, origin, cookie: "c=1" },
      });
      const { url, body, headers } = seen.at(-1);
      assert.deepEqual([url, body], ["/mcp?a=%20b", "본문"]);
      for (const name in sent) assert.equal(headers[name], sent[name]);
      for (const name of ["origin", "cookie", "relay-url", "relay-write-id"])
        assert.equal(headers[name], undefined);

      assert.deepEqual([response.status, await response.text()], [429, "<script>한글</script>"]);
      for (const name in passed) assert.equal(response.headers.get(name), passed[name]);
      for (const name of ["set-cookie", "clear-site-data", "relay-error"])
        assert.ok(!response.headers.has(name));
      assert.match(response.headers.get("content-security-policy"), /^sandbox/);
    }
  });

  test("streams events as they come, and hangs up when the page does", async (t) => {
    let closed = 0;
    const { send, write } = await setUp(t, (_, response) => {
      response.writeHead(200, { "content-type": "text/event-stream" }).write("data: first\n\n");
      const beat = setInterval(() => response.write(": beat\n\n"), 200);
      response.once("close", () => (clearInterval(beat), closed++));
    });
    for (const response of [await send("/", { method: "GET" }), await write("/")]) {
      const reader = response.body.getReader();
      assert.match(Buffer.from((await reader.read()).value).toString(), /^data: first/);
      await reader.cancel();
    }
    await until(() => closed === 2);
  });

  test("forwards a write once, and gives its reply to the resend", async (t) => {
    let finish;
    let isReadDropped = false;
    const { write, abandon, seen } = await setUp(t, ({ method }, response) => {
      if (method === "GET") response.once("close", () => (isReadDropped = true));
      else finish = () => response.end("paid answer");
    });
    const id = randomUUID();
    await abandon("POST", { "relay-write-id": id });
    // A read that is abandoned later has been dropped upstream, so the write would have been by now.
    await abandon("GET");
    await until(() => isReadDropped);
    seen.pop();

    const resent = write("/", id);
    finish();
    assert.equal(await (await resent).text(), "paid answer");
    assert.equal(await (await write("/", id)).text(), "paid answer");
    assert.equal(seen.length, 1);
  });

  for (const type of ["application/json", "text/event-stream"]) {
    test(`holds a reply of ${type} for a page that left, until it is released`, async (t) => {
      let finish;
      const { send, abandon, seen, origin } = await setUp(t, (_, response) => {
        response.writeHead(200, { "content-type": type }).write("paid ");
        finish = () => response.end("답 😀");
      });
      const id = randomUUID();
      await abandon("POST", held(id));
      const early = collect(origin, id);
      assert.equal(await collect(origin, randomUUID()), "nothing");
      finish();
      assert.deepEqual([await early, await collect(origin, id)], ["200 paid 답 😀", "200 paid 답 😀"]);
      const resent = await send("/", { headers: held(id) });
      assert.deepEqual([resent.headers.get("content-type"), await resent.text()], [type, "paid 답 😀"]);

      assert.equal(await release(origin, id), 200);
      assert.equal(await collect(origin, id), "nothing");
      assert.deepEqual(outcome(await send("/", { headers: held(id) })), [502, "lost"]);
      assert.equal(seen.length, 1);
    });
  }

  test("holds any status and its own verdicts, and only for a write that asks", async (t) => {
    const { send, write, origin } = await setUp(t, ({ url }, response) => {
      if (url === "/drop") response.destroy();
      else if (url === "/large") response.end(Buffer.alloc(2 ** 20 + 1));
      else
        response.writeHead(Number(url.slice(1)), { location: "/200", "relay-held": "nothing" }).end("said");
    });
    const expected = { 429: "429 said", 204: "204 ", 301: "refused", drop: "lost", large: "nothing" };
    for (const [path, collected] of Object.entries(expected)) {
      const id = randomUUID();
      await (await send(`/${path}`, { headers: held(id) })).arrayBuffer();
      assert.equal(await collect(origin, id), collected);
    }
    const unstored = randomUUID();
    assert.equal(await (await write("/200", unstored)).text(), "said");
    assert.equal(await collect(origin, unstored), "nothing");
  });

  test("forwards nothing for a request that collects, releases or pings, and does not call its refusal an outcome", async (t) => {
    const { send, seen, url, origin } = await setUp(t);
    const id = randomUUID();
    assert.equal(await collect(origin, id, { "relay-url": url, ...held(id) }), "nothing");
    assert.equal((await send("/", { headers: { "relay-release": id } })).status, 200);
    assert.equal((await send("/", { headers: { "relay-ping": "1" } })).status, 200);
    assert.equal(await collect(origin, id, { origin: "https://other.invalid" }), "not asked: 403");
    assert.equal(await collect(origin, "guessable"), "not asked: 400");
    assert.deepEqual(outcome(await send("/", { headers: held("guessable") })), [400, "refused"]);
    assert.equal(seen.length, 0);
  });

  test("does not hold a reply that was released before it came, and hangs up on its stream", async (t) => {
    let [finish, closed] = [undefined, false];
    const { send, seen, origin } = await setUp(t, ({ url }, response) => {
      if (url === "/slow") return (finish = () => response.end("late"));
      response.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n");
      response.once("close", () => (closed = true));
    });
    const [slow, endless] = [randomUUID(), randomUUID()];
    const pending = send("/slow", { headers: held(slow) });
    await until(() => seen.length === 1);
    await release(origin, slow);
    finish();
    assert.deepEqual([await (await pending).text(), await collect(origin, slow)], ["late", "nothing"]);

    await (await send("/endless", { headers: held(endless) })).body.cancel();
    await release(origin, endless);
    await until(() => closed);
  });

  test("holds 32 MB in all, and lets the oldest replies go first", async (t) => {
    const { send, origin } = await setUp(t, (_, response) => response.end(Buffer.alloc(1_000_000, "a")));
    const ids = Array.from({ length: 36 }, () => randomUUID());
    for (const id of ids) await (await send("/", { headers: held(id) })).arrayBuffer();
    const isHeld = [];
    for (const id of ids) isHeld.push((await collect(origin, id)).length === 1_000_004);
    const count = isHeld.filter(Boolean).length;
    assert.ok(count >= 24 && count <= 33, `${count} are held`);
    assert.deepEqual(isHeld, isHeld.toSorted());
  });

  test("sends a POST on as the method that it names", async (t) => {
    const { send, seen } = await setUp(t);
    for (const method of ["GET", "DELETE"])
      await (await send("/", { headers: { "relay-method": method } })).text();
    assert.deepEqual(
      seen.map(({ method }) => method),
      ["GET", "DELETE"],
    );
  });

  test("says that a write is lost when its reply cannot be had", async (t) => {
    const { write, seen } = await setUp(t, ({ url }, response) => {
      if (url === "/drop") response.destroy();
      else if (url === "/cut")
        response.writeHead(200, { "content-length": 9 }).write("{", () => response.destroy());
      else response.writeHead(200, { "content-type": "text/event-stream" }).end("data: 1\n\n");
    });
    assert.deepEqual(outcome(await write("/drop")), [502, "lost"]);
    assert.deepEqual(outcome(await write("/cut")), [502, "lost"]);
    const id = randomUUID();
    assert.equal(await (await write("/events", id)).text(), "data: 1\n\n");
    assert.deepEqual(outcome(await write("/events", id)), [502, "lost"]);
    assert.equal(seen.length, 3);
  });

  test("follows only a same-origin 307 or 308, for a few hops", async (t) => {
    const other = await upstream(t);
    const redirects = {
      "/old": [308, "/new"],
      "/away": [307, other.url],
      "/done": [303, "/new"],
      "/loop": [307, "/loop"],
    };
    const { write } = await setUp(t, ({ url, body }, response) => {
      const [status, location] = redirects[url] ?? [200, ""];
      response.writeHead(status, { location }).end(body);
    });
    assert.equal(await (await write("/old")).text(), "{}");
    assert.deepEqual(outcome(await write("/away")), [502, "refused"]);
    assert.deepEqual(outcome(await write("/done")), [502, "lost"]);
    const withoutBody = await write("/done", randomUUID(), { method: "DELETE", body: null });
    assert.deepEqual(outcome(withoutBody), [502, "lost"]);
    assert.deepEqual(outcome(await write("/loop")), [502, "refused"]);
    assert.equal(other.seen.length, 0);
  });

  test("refuses a bad target, another page and an oversized request", async (t) => {
    const { send, seen, url, origin } = await setUp(t);
    for (const target of ["", "not a url", "data:,x", url.replace("//", "//user:secret@")]) {
      assert.deepEqual(outcome(await send("/", { headers: { "relay-url": target } })), [400, "refused"]);
    }
    assert.deepEqual(outcome(await send("/", { headers: { origin: "https://other.invalid" } })), [
      403,
      "refused",
    ]);
    // The relay may hang up on the rest of an upload, so nothing is written past what it has to see.
    // Trunk's proxy passes a reply on only once the upload has ended.
    const size = 8 * 2 ** 20 + 1;
    for (const [length, written] of [
      [{ "content-length": size }, 1],
      [{}, size],
    ]) {
      const upload = httpRequest(`${origin}/relay`, {
        method: "POST",
        agent: new Agent({ keepAlive: true }),
        signal: AbortSignal.timeout(60_000),
        headers: { "relay-url": url, ...length },
      });
      upload.on("error", () => {}).write(new Uint8Array(written));
      if (!answersEarly) upload.end(new Uint8Array(size - written));
      const [{ statusCode, headers }] = await once(upload, "response");
      upload.destroy();
      assert.deepEqual([statusCode, headers["relay-error"]], [413, "refused"]);
    }
    assert.equal(seen.length, 0);
  });

  test("passes an empty reply and a large one, and ends one that is over the cap", async (t) => {
    const bytes = Buffer.alloc(33 * 2 ** 20, "abc");
    const { send, write } = await setUp(t, ({ url }, response) => {
      const [, megabytes, framing] = url.split("/");
      const body = bytes.subarray(0, megabytes * 2 ** 20);
      response
        .writeHead(body.length ? 200 : 204, framing === "sized" ? { "content-length": body.length } : {})
        .end(body);
    });
    for (const request of [send, write]) {
      assert.equal((await request("/0")).status, 204);
      for (const framing of ["sized", "chunked"]) {
        assert.ok(bytes.subarray(0, 3 * 2 ** 20).equals(await (await request(`/3/${framing}`)).bytes()));
      }
    }
    await assert.rejects((await send("/33/sized")).arrayBuffer());
    await assert.rejects((await write("/33/chunked")).arrayBuffer());
  });

  test("abandons a read upstream when the page does", async (t) => {
    let closed = false;
    const { abandon } = await setUp(t, (_, response) => response.once("close", () => (closed = true)));
    await abandon("GET");
    await until(() => closed);
  });
}
