// fetch, timers and the caller's functions, as Rust waits on them. Nothing here throws.

/** @typedef {{ key: number, state: number, value: unknown, timer?: ReturnType<typeof setTimeout>, abandon?: () => void }} Ticket */
/** @typedef {{ controller: AbortController, reader?: ReadableStreamDefaultReader<Uint8Array>, ended?: true }} Exchange */

const WAITING = 0;
const FULFILLED = 1;
const REJECTED = 2;

/** @type {(key: number) => void} */
let wake;

/** @param {typeof wake} waker */
export function onSettled(waker) {
  wake = waker;
}

/** @param {Ticket} ticket @param {number} state @param {unknown} [value] */
function settle(ticket, state, value) {
  ticket.state = state;
  ticket.value = value;
  if (ticket.key >= 0) wake(ticket.key);
}

/** @param {number} key @param {() => unknown} start */
function watch(key, start) {
  /** @type {Ticket} */
  const ticket = { key, state: WAITING, value: undefined };
  try {
    Promise.resolve(start()).then(
      (value) => settle(ticket, FULFILLED, value),
      (error) => settle(ticket, REJECTED, error),
    );
  } catch (error) {
    ticket.state = REJECTED;
    ticket.value = error;
  }
  return ticket;
}

/** @param {Ticket} ticket */
export const stateOf = (ticket) => ticket.state;
/** @param {Ticket} ticket */
export const valueOf = (ticket) => ticket.value;

/** @param {Ticket} ticket */
export function forget(ticket) {
  ticket.key = -1;
  if (ticket.timer !== undefined) clearTimeout(ticket.timer);
  // Later, since it runs listeners that may call back into Rust.
  if (ticket.abandon && ticket.state === WAITING) void Promise.resolve().then(ticket.abandon);
}

/** @param {number} key @param {number} ms */
export function sleep(key, ms) {
  /** @type {Ticket} */
  const ticket = { key, state: WAITING, value: undefined };
  ticket.timer = setTimeout(settle, Math.min(ms, 2 ** 31 - 1), ticket, FULFILLED);
  return ticket;
}

/**
 * The callback's third argument takes a function, to be called if Rust stops waiting.
 * @param {number} key @param {unknown} a @param {unknown} b
 * @param {(a: unknown, b: unknown, onAbandoned: (listener: () => void) => void) => unknown} callback
 */
export function ask(key, callback, a, b) {
  let abandon;
  const ticket = watch(key, () => callback(a, b, (listener) => (abandon = listener)));
  ticket.abandon = abandon;
  return ticket;
}

/** A listener's fault is its own: the call goes on. @param {(value: unknown) => unknown} listener @param {unknown} value */
export function notify(listener, value) {
  try {
    const result = listener(value);
    return result instanceof Promise ? result.catch(console.error) : result;
  } catch (error) {
    return console.error(error);
  }
}

/** @returns {Exchange} */
export const newExchange = () => ({ controller: new AbortController() });

/**
 * @param {number} key @param {Exchange} exchange @param {typeof fetch | undefined} own
 * @param {string} url @param {RequestInit} init @param {boolean} asStream
 */
export function send(key, exchange, own, url, init, asStream) {
  init.signal = exchange.controller.signal;
  if (asStream) Object.assign(init, { body: streamOf(init.body), duplex: "half" });
  return watch(key, () => (own ?? fetch)(url, init));
}

/**
 * Piped, since Deno sees through a stream that it made from bytes, and sends those again.
 * @param {BodyInit | null | undefined} body
 */
export const streamOf = (body) => new Response(body).body?.pipeThrough(new TransformStream());

/** A browser that cannot stream a request takes the stream for text, and gives it a content type. */
export function canStreamRequests() {
  try {
    const init = { method: "POST", body: new ReadableStream(), duplex: "half" };
    return !new Request("https://a.invalid", init).headers.has("content-type");
  } catch {
    return false;
  }
}

export const isDeno = () => "Deno" in globalThis;
export const isOffline = () => globalThis.navigator?.onLine === false;

/** @param {Response | undefined} response */
export const statusOf = (response) =>
  typeof response?.headers?.get === "function" && (!response.body || "getReader" in Object(response.body))
    ? response.status
    : -1;
/** @param {Response} response @param {string} name */
export const header = (response, name) => response.headers.get(name) ?? undefined;

/** @param {Exchange} exchange @param {Response} response */
const nextChunk = (exchange, response) => (exchange.reader ??= response.body?.getReader())?.read();

/** @param {number} key @param {Exchange} exchange @param {Response} response */
export const read = (key, exchange, response) => watch(key, () => nextChunk(exchange, response));

/** @param {Exchange} exchange @param {ReadableStreamReadResult<Uint8Array | string> | undefined} result */
export function chunkOf(exchange, result) {
  if (result?.value !== undefined) {
    return ArrayBuffer.isView(result.value) ? result.value : new TextEncoder().encode(String(result.value));
  }
  exchange.ended = true;
  return undefined;
}

/** @param {Exchange} exchange */
export function abort(exchange) {
  if (exchange.ended) return;
  exchange.controller.abort();
  // A caller's fetch may ignore the signal.
  exchange.reader?.cancel().catch(() => {});
}

/** @param {Exchange} exchange @param {Response} response @param {number} ms @param {number} chunks */
export async function release(exchange, response, ms, chunks) {
  const timer = setTimeout(abort, ms, exchange);
  try {
    for (let left = chunks; left > 0 && chunkOf(exchange, await nextChunk(exchange, response)); left--);
  } catch {
    exchange.ended = true;
  }
  clearTimeout(timer);
  abort(exchange);
}

/** @typedef {{ code?: unknown, syscall?: unknown, message?: unknown }} Cause */

/**
 * `NEVER_CONNECTED` in src/failure.rs matches this text, down to its parentheses.
 * @param {Cause & { cause?: Cause } | undefined} error
 */
export function describe(error) {
  try {
    const { code = error?.code, syscall, message } = error?.cause ?? {};
    const detail = typeof code === "string" ? [syscall ?? [], code].flat().join(" ") : message;
    return String(error?.message ?? error) + (detail ? ` (${detail})` : "");
  } catch {
    return "an unknown error";
  }
}

/** @param {string} url @param {string | undefined} base */
export function resolveUrl(url, base) {
  try {
    return new URL(url, base).href;
  } catch {
    return undefined;
  }
}

export const now = () => Date.now();
/** @param {string} text */
export const parseTime = (text) => Date.parse(text);
/** @param {number} time */
export const formatTime = (time) => `${new Date(time).toJSON()?.slice(0, 19)}Z`;

/** Defined where CORS applies: in pages and Web Workers. */
export const pageOrigin = () =>
  "document" in globalThis || "importScripts" in globalThis ? globalThis.location?.origin : undefined;
