// The shipped Worker, with one more route through which tests read and seed a Durable Object's storage.
import worker, * as shipped from "../../dist/worker.js";

const isInspection = (request) => new URL(request.url).pathname === "/inspect";

function inspectable(Shipped) {
  return class extends Shipped {
    constructor(state, env) {
      super(state, env);
      this.kv = state.storage.kv;
    }

    async fetch(request) {
      if (!isInspection(request)) return super.fetch(request);
      const { entries, alarm } = await request.json();
      for (const [key, value] of Object.entries(entries)) this.kv.put(key, JSON.stringify(value));
      if (alarm) await this.alarm();
      return Response.json(
        Object.fromEntries(Array.from(this.kv.list(), ([key, text]) => [key, JSON.parse(text)])),
      );
    }
  };
}

export const Desk = inspectable(shipped.Desk);
export const Courier = inspectable(shipped.Courier);
export const RelayWrite = inspectable(shipped.RelayWrite);

export default {
  ...worker,
  async fetch(request, env) {
    if (!isInspection(request)) return worker.fetch(request, env);
    const { binding, name } = await request.clone().json();
    return env[binding].getByName(name).fetch(request);
  },
};
