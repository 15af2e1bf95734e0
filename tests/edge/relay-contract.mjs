// What the relay promises, wherever it runs. The local server's and the Worker's tests both apply it.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Agent, request as httpRequest } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { until, upstream } from "./support.mjs";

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
      const pending = httpRequest(`${origin}/relay`, options).end();
      await until(() => server.seen.length > 0);
      pending.socket.resetAndDestroy();
      await once(pending, "error");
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
    const { write, abandon, seen } = await setUp(
      t,
      (_, response) => (finish = () => response.end("paid answer")),
    );
    const id = randomUUID();
    await abandon("POST", { "relay-write-id": id });
    // Time for the relay to drop the write, if it were going to.
    await sleep(200);

    const resent = write("/", id);
    finish();
    assert.equal(await (await resent).text(), "paid answer");
    assert.equal(await (await write("/", id)).text(), "paid answer");
    assert.equal(seen.length, 1);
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
