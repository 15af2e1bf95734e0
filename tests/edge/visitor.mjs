import { randomUUID } from "node:crypto";
import { until } from "./support.mjs";
import { SITE } from "./workerd.mjs";

let visitors = 0;

/** Someone on the owner's page, with a token and a network address of their own. */
export function visitor(
  worker,
  { token = randomUUID(), address = `10.0.${++visitors >> 8}.${visitors & 255}` } = {},
) {
  const send = (path, { headers, ...init } = {}) =>
    fetch(`${worker.url}/gateway/conversations/${path}`, {
      ...init,
      headers: { origin: SITE, authorization: `Bearer ${token}`, "cf-connecting-ip": address, ...headers },
    });
  const put = (path, question, headers) =>
    send(path, { method: "PUT", body: JSON.stringify(question), headers });
  const show = async (path) => (await send(path)).json();
  const reaches = (path, isThere, seconds) =>
    until(async () => {
      const turn = await show(path);
      return isThere(turn) && turn;
    }, seconds);
  const answer = (path, seconds) => reaches(path, (turn) => turn.done, seconds);

  /** All the events of a turn, once its stream has ended. */
  async function events(path) {
    const text = await (await send(path, { headers: { accept: "text/event-stream" } })).text();
    return Array.from(text.matchAll(/^data: (.*)$/gm), ([, data]) => JSON.parse(data));
  }

  async function ask(path, input, agent) {
    await put(path, { input, agent });
    return answer(path);
  }
  return { token, send, put, show, reaches, answer, events, ask };
}

export const refusal = async (response) => [response.status, (await response.json()).error?.code];
