// The requests of one conversation, each made once. docs/worker.md describes the routes.

export type AnswerNode = string | { tag: string; children: AnswerNode[]; href?: string; start?: number };

export interface Turn {
  id: string;
  input: string;
  status: string;
  done: boolean;
  reason?: "outage" | null;
  new_session?: boolean;
  may_answer_earlier?: boolean;
  answer_nodes?: AnswerNode[] | null;
}

/** The gateway turned this request away. Any other failure leaves a request's outcome unknown. */
export class Refusal extends Error {
  code: string;

  constructor({ code, message }: { code: string; message: string }) {
    super(message);
    this.code = code;
  }
}

/** A connection can die unnoticed. Even a quiet stream of events has a comment every 15 s. */
const LONGEST_SILENCE = 35_000;

export class Gateway {
  #url: string;
  #token: string;
  #agent: string | undefined;

  constructor(origin: string, agent: string | undefined, token: string) {
    // The token is new for each conversation, so the conversation needs no name of its own.
    this.#url = `${origin}/gateway/conversations/chat`;
    this.#token = token;
    this.#agent = agent;
  }

  async history(signal: AbortSignal): Promise<Turn[]> {
    return JSON.parse(await joined(this.#request("", signal))).turns;
  }

  /** Safe to repeat with the same id: the gateway runs it once. */
  async ask(id: string, input: string, retry: boolean | undefined, signal: AbortSignal): Promise<Turn> {
    const body = JSON.stringify({ input, agent: this.#agent, retry });
    return JSON.parse(await joined(this.#request(`/turns/${id}`, signal, { method: "PUT", body })));
  }

  /** Gives the turn now and at each change, until it is done. */
  async *watch(id: string, signal: AbortSignal): AsyncGenerator<Turn> {
    let unfinished = "";
    for await (const text of this.#request(`/turns/${id}`, signal, {}, "text/event-stream")) {
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      for (const line of lines.filter((line) => line.startsWith("data: "))) {
        const turn: Turn = JSON.parse(line.slice("data: ".length));
        yield turn;
        if (turn.done) return;
      }
    }
    throw new Error("The stream ended before the answer.");
  }

  /** Gives the text of the reply as it comes. */
  async *#request(
    path: string,
    signal: AbortSignal,
    init: RequestInit = {},
    accept = "application/json",
  ): AsyncGenerator<string> {
    signal.throwIfAborted();
    const request = new AbortController();
    const abort = () => request.abort();
    signal.addEventListener("abort", abort);
    let timer = setTimeout(abort, LONGEST_SILENCE);
    try {
      const response = await fetch(this.#url + path, {
        ...init,
        headers: { accept, authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
        signal: request.signal,
        credentials: "omit",
      });
      if (!response.ok) {
        const { error } = await response.json();
        throw response.status < 500 && error?.code ? new Refusal(error) : new Error(`${response.status}`);
      }
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      for (let step; (step = await reader?.read()) && !step.done;) {
        clearTimeout(timer);
        timer = setTimeout(abort, LONGEST_SILENCE);
        yield step.value;
      }
    } finally {
      clearTimeout(timer);
      signal.removeEventListener("abort", abort);
    }
  }
}

async function joined(pieces: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const piece of pieces) text += piece;
  return text;
}
