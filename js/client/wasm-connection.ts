import { type Connection, type Cursor, initSync, onCrash } from "#wasm/base";
import { McpError } from "./error.ts";
import type { ConnectOptions, Credential, Refusal, Server } from "./options.ts";
import type { Snapshot } from "./protocol.ts";
import { Runner, type Task } from "./runner.ts";

const runner = new Runner(initSync, onCrash);

interface Abortable {
  signal?: AbortSignal | undefined;
}

export type OpenList = (connection: Connection) => Cursor;
type OnAbandoned = (listener: () => void) => void;

/** Rust calls functions without a receiver, and knows the URL but not the caller's `fetch` or relay. */
function bind(auth: Credential, { fetch, relay }: ConnectOptions) {
  function server(url: string, onAbandoned: OnAbandoned): Server {
    const controller = new AbortController();
    onAbandoned(() => controller.abort());
    return { url, fetch, relay: relay?.toString(), signal: controller.signal };
  }
  return {
    kind: auth.kind,
    token: (url: string, _: unknown, onAbandoned: OnAbandoned) => auth.token(server(url, onAbandoned)),
    onUnauthorized: (url: string, refusal: Refusal, onAbandoned: OnAbandoned) =>
      auth.onUnauthorized ? auth.onUnauthorized(refusal, server(url, onAbandoned)) : false,
    isRevealedBy: (text: string) => auth.isRevealedBy?.(text),
  };
}

function headerObject(headers: object): object {
  try {
    return Symbol.iterator in headers ? Object.fromEntries(headers as Headers) : headers;
  } catch {
    throw new McpError({
      code: "invalid_input",
      message: "headers must be an object of names and values, or a Headers.",
    });
  }
}

/** One connection in the wasm module, whose operations it turns into promises until it is closed. */
export class WasmConnection {
  #connection: Connection | undefined;
  #lastSnapshot?: Snapshot;
  #closing?: Promise<void>;

  private constructor(connection: Connection) {
    this.#connection = connection;
  }

  static async open(
    connect: (task: Task, options: unknown) => void,
    given: (ConnectOptions & { url?: string | URL | undefined }) | undefined,
  ) {
    const { auth, headers, url, relay, signal } = given ?? {};
    const options = {
      ...given,
      url: url === undefined ? url : String(url),
      relay: relay?.toString(),
      auth:
        typeof (auth as Credential | undefined)?.token === "function"
          ? bind(auth as Credential, given!)
          : auth,
      headers: headers && headerObject(headers),
    };
    await runner.load();
    return new WasmConnection(await runner.run<Connection>((task) => connect(task, options), signal));
  }

  get #open(): Connection {
    if (this.#connection) return this.#connection;
    throw new McpError({
      code: "closed",
      message: "The client is closed. Connect again to make more calls.",
    });
  }

  run<T>(operation: (connection: Connection, task: Task) => void, options?: Abortable): Promise<T> {
    return runner.run((task) => operation(this.#open, task), options?.signal);
  }

  /** The items of a list. `onStep` sees the cursor before the first and after each step. */
  async *iterate<T>(
    open: OpenList,
    options?: Abortable,
    onStep?: (cursor: Cursor) => void,
  ): AsyncGenerator<T, void> {
    const cursor = this.cursor(open);
    try {
      for (;;) {
        onStep?.(cursor);
        const items = await runner.run<T[] | undefined>((task) => cursor.next(task), options?.signal);
        if (!items) return;
        onStep?.(cursor);
        for (const item of items) {
          yield item;
          options?.signal?.throwIfAborted();
        }
      }
    } finally {
      cursor.free();
    }
  }

  cursor(open: OpenList): Cursor {
    return runner.now(() => open(this.#open));
  }

  snapshot(): Snapshot {
    return structuredClone(this.#lastSnapshot ?? runner.now(() => this.#open.snapshot()));
  }

  close(): Promise<void> {
    return (this.#closing ??= (async () => {
      const connection = this.#open;
      this.#lastSnapshot = this.snapshot();
      const closed = this.run<void>((it, task) => it.close(task));
      this.#connection = undefined;
      connection.free();
      await closed;
    })());
  }
}
