// The shipped Worker, with one more route through which tests read and seed a Durable Object's storage,
// and move its clock.
import worker, * as shipped from "../../dist/worker.js";
import { advance } from "./worker-clock.mjs";

const isInspection = (request) => new URL(request.url).pathname === "/inspect";

function inspectable(Shipped) {
  return class extends Shipped {
    constructor(state, env) {
      super(state, env);
      this.storage = state.storage;
    }

    async fetch(request) {
      if (!isInspection(request)) return super.fetch(request);
      const { entries, alarm, ms } = await request.json();
      if (ms !== undefined) {
        advance(ms);
        return Response.json({ untilAlarm: (await this.storage.getAlarm()) - Date.now() });
      }
      const { kv } = this.storage;
      for (const [key, value] of Object.entries(entries)) kv.put(key, JSON.stringify(value));
      if (alarm) await this.alarm();
      return Response.json(
        Object.fromEntries(Array.from(kv.list(), ([key, text]) => [key, JSON.parse(text)])),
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
