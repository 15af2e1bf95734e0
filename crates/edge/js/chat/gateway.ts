// One visitor's conversation with the gateway. docs/worker.md describes the routes.

export type AnswerNode = string | { tag: string; children: AnswerNode[]; href?: string; start?: number };

export interface Turn {
  id: string;
  input: string;
  status: string;
  done: boolean;
  answer_nodes: AnswerNode[] | null;
}

/** The gateway said no, so the question did not run. */
export class Refused extends Error {}

const ATTEMPTS = 3;
const LONGEST_PAUSE = 15_000;

export class Conversation {
  #url: string;
  #headers: Record<string, string>;
  #signal: AbortSignal;

  constructor(gateway: string, token: string, signal: AbortSignal) {
    // The token is new for each conversation, so the conversation needs no name of its own.
    this.#url = `${gateway}/gateway/conversations/chat`;
    this.#headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    this.#signal = signal;
  }

  async history(): Promise<Turn[]> {
    return this.#persist(ATTEMPTS, async () => (await (await this.#send("")).json()).turns);
  }

  /** Safe to repeat with the same id: the gateway runs it once. */
  async ask(id: string, input: string, agent?: string): Promise<Turn> {
    const init = { method: "PUT", body: JSON.stringify({ input, agent }) };
    return this.#persist(ATTEMPTS, async () => (await this.#send(`/turns/${id}`, init)).json());
  }

  /** Reports the turn's changes until it is done, reconnecting as often as it takes. */
  watch(id: string, report: (turn: Turn) => void): Promise<void> {
    return this.#persist(Infinity, async () => {
      const response = await this.#send(`/turns/${id}`, { headers: { accept: "text/event-stream" } });
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      let unfinished = "";
      for (let step; (step = await reader?.read()) && !step.done;) {
        const lines = (unfinished + step.value).split("\n");
        unfinished = lines.pop() ?? "";
        for (const line of lines.filter((line) => line.startsWith("data: "))) {
          const turn: Turn = JSON.parse(line.slice("data: ".length));
          report(turn);
          if (turn.done) return;
        }
      }
      throw new Error("The stream ended before the answer.");
    });
  }

  async #send(path: string, init: { method?: string; body?: string; headers?: object } = {}) {
    const headers = { ...this.#headers, ...init.headers };
    const response = await fetch(this.#url + path, {
      ...init,
      headers,
      signal: this.#signal,
      credentials: "omit",
    });
    if (response.ok) return response;
    if (response.status >= 500) throw new Error(`The gateway answered ${response.status}.`);
    throw new Refused((await response.json()).error.message);
  }

  async #persist<T>(attempts: number, attempt: () => Promise<T>): Promise<T> {
    for (let made = 1; ; made++) {
      try {
        return await attempt();
      } catch (error) {
        if (error instanceof Refused || this.#signal.aborted || made >= attempts) throw error;
        await new Promise((resolve) => setTimeout(resolve, Math.min(250 * 2 ** made, LONGEST_PAUSE)));
      }
    }
  }
}
