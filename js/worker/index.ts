// The Worker's entry. Everything here forwards to Rust.
import * as rust from "#wasm/edge";
import module from "./edge.wasm";
import { storeOver, type Storage } from "./store.ts";

/** The bundle of js/chat, which the build puts here. */
declare const CHAT_SCRIPT: string;

rust.initSync({ module });

interface State {
  storage: Storage;
}

let worker: rust.Worker | undefined;
const configured = (env: object) => (worker ??= new rust.Worker(env, CHAT_SCRIPT));

export default {
  fetch: (request: Request, env: object) => configured(env).fetch(request),
  scheduled: (_event: unknown, env: object) => configured(env).scheduled(),
};

class Forwarder {
  #inner;

  constructor(inner: { fetch(request: Request): Promise<Response>; alarm(): unknown }) {
    this.#inner = inner;
  }

  fetch(request: Request) {
    return this.#inner.fetch(request);
  }

  async alarm() {
    await this.#inner.alarm();
  }
}

class GatewayObject extends Forwarder {
  constructor({ storage }: State, env: object) {
    super(new rust.GatewayObject(storeOver(storage), env));
  }
}

class InboxObject extends Forwarder {
  constructor({ storage }: State, env: object) {
    super(new rust.InboxObject(storeOver(storage), env));
  }
}

export class RelayWrite extends Forwarder {
  constructor({ storage }: State, env: object) {
    const write = new rust.RelayWrite(storeOver(storage), env);
    super({ fetch: (request) => write.fetch(request), alarm: () => write.expire() && storage.deleteAll() });
  }
}

// Cloudflare finds the stored data by these names, so they cannot change.
export { GatewayObject as Desk, InboxObject as Courier };
