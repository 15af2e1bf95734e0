// Keeps one conversation in step with the gateway: sends its stored messages in order, and follows its turns.
// It makes one request at a time, so that an old reply cannot replace a newer one. Every tab does the same
// work, which is safe because the gateway runs an id once.
import { decide } from "./send-decisions.ts";
import { Refusal, type Gateway, type Turn } from "./gateway.ts";
import { derivedId } from "./ids.ts";
import { hasNeverLeft, type Message, type Store } from "./store.ts";

/** How long a request has to itself before it is repeated, by this tab or another. */
const REPEAT_AFTER = 1_500;
/** A gateway may forget a turn after a day, and would then run a repeat as a new question. */
const REPEAT_FOR = 24 * 3_600_000;
const LOOK_FOR_LOST_ANSWER = 10 * 60_000;
const LONGEST_PAUSE = 15_000;

export const isAnswered = (turn?: Turn): boolean => !!turn?.done && !!turn.answer_nodes?.length;

export class Conversation {
  turns: Turn[] = [];
  /** Why the last request failed, until one succeeds. */
  failure: unknown;
  #token: string;
  #store: Store;
  #gateway: Gateway;
  #onChange: () => void;
  /** The stored messages as last seen, by which another tab's changes are noticed. */
  #seen = new Map<string, Message>();
  #lostAt = new Map<string, number>();
  #mustRead: boolean;
  #failures = 0;
  #stopped = new AbortController();
  /** Ends the current read or pause, but never a question on its way. */
  #interrupted = new AbortController();

  constructor(token: string, isNew: boolean, store: Store, gateway: Gateway, onChange: () => void) {
    this.#token = token;
    this.#mustRead = !isNew;
    this.#store = store;
    this.#gateway = gateway;
    this.#onChange = onChange;
    queueMicrotask(() => this.#run());
  }

  messages(): Message[] {
    return this.#store.messages().filter(({ token }) => token === this.#token);
  }

  stop(): void {
    this.#stopped.abort();
    this.#interrupted.abort();
  }

  reread(): void {
    this.#mustRead = true;
    this.#interrupted.abort();
  }

  /** Takes a message out of the queue. Gives false if some tab may have sent it. */
  async cancel(message: Message): Promise<boolean> {
    const { id, order } = message;
    if (!this.#store.isHiddenFromOtherTabs(id) && (await decide(message, "cancelled")) !== "cancelled")
      return false;
    // A tab that cannot use the database sends without asking it.
    const stored = this.#store.message(id);
    if (stored?.order !== order || !hasNeverLeft(stored)) return !!stored?.isCancelled;
    this.#markCancelled(stored);
    return true;
  }

  /** Takes in changes to the stored messages that this object did not make. */
  sync(removedId?: string): void {
    const before = this.#seen;
    this.#seen = new Map(this.messages().map((message) => [message.id, message]));
    if (removedId && !isAnswered(this.#turn(removedId))) this.reread();
    for (const [id, { text }] of new Map([...before, ...this.#seen])) {
      const [old, message, turn] = [before.get(id), this.#seen.get(id), this.#turn(id)];
      if (JSON.stringify(old) === JSON.stringify(message) || (!message && isAnswered(turn))) continue;

      // Another tab may have retried a refused turn, or seen the answer to one that is unknown here.
      const unread = { id, input: text, status: "unread", done: false };
      if (turn?.status === "refused" && message?.state !== "refused") this.#replaceTurn(unread);
      else if (!turn && !message && (old?.state === "pending" || old?.state === "accepted"))
        this.turns.push(unread);

      const isJustTyped = !turn && message?.state === "pending" && message.leftAt === undefined;
      if (!isJustTyped || this.turns.some(({ status }) => status === "unknown")) this.reread();
      else if (this.failure || this.turns.every(({ done }) => done)) this.#interrupted.abort();
    }
  }

  async #run(): Promise<void> {
    while (!this.#stopped.signal.aborted) {
      const { signal } = (this.#interrupted = new AbortController());
      try {
        await this.#step(signal);
      } catch (error) {
        this.#mustRead = true;
        if (signal.aborted) continue;
        // One failure is common, and the next request usually mends it.
        if (++this.#failures > 1 || !navigator.onLine) this.failure = error;
        this.#onChange();
        await pause(Math.min(250 * 2 ** this.#failures, LONGEST_PAUSE), signal);
      }
    }
  }

  async #step(signal: AbortSignal): Promise<void> {
    if (this.#mustRead) return this.#read(signal);

    const open = this.turns.findLast(({ done }) => !done);
    if (open) {
      for await (const turn of this.#gateway.watch(open.id, signal)) {
        this.#noticeOtherTabs(signal);
        this.#replaceTurn(turn);
        this.#settle(turn, false);
        this.#succeeded();
      }
      return;
    }

    const next = this.messages().find(({ state }) => state === "pending");
    if (next) return this.#send(next, signal);

    this.#succeeded();
    const lost = this.turns.filter(({ status }) => status === "unknown");
    for (const { id } of lost) if (!this.#lostAt.has(id)) this.#lostAt.set(id, Date.now());
    const lostFor = Math.min(...lost.map(({ id }) => Date.now() - (this.#lostAt.get(id) ?? 0)));
    await pause(lostFor < LOOK_FOR_LOST_ANSWER ? Math.max(lostFor / 3, REPEAT_AFTER) : Infinity, signal);
    if (!signal.aborted) this.#mustRead = true;
  }

  async #read(signal: AbortSignal): Promise<void> {
    const turns = await this.#gateway.history(signal);
    this.#noticeOtherTabs(signal);
    this.#mustRead = false;
    this.turns = turns;
    for (const turn of turns) this.#settle(turn, false);
    for (const message of this.messages()) {
      const { id, state, leftAt = Date.now() } = message;
      const mayHaveExpired =
        state === "accepted" || (state === "pending" && Date.now() - leftAt > REPEAT_FOR);
      if (mayHaveExpired && !this.#turn(id)) this.#fail(message, "missing");
    }
    this.#onChange();
  }

  async #send(message: Message, signal: AbortSignal): Promise<void> {
    const { id, text, order, leftAt, isRetry } = message;
    if (leftAt === undefined) {
      // Browsers can be wrong about being offline. A read finds out, and leaves no doubt if it fails.
      if (!navigator.onLine) await this.#gateway.history(signal);
      this.#noticeOtherTabs(signal);
      const decision = await decide(message, "leaves");
      this.sync();
      if (JSON.stringify(this.#store.message(id)) !== JSON.stringify(message)) return;
      if (decision === "cancelled") return this.#markCancelled(message);
      this.#save({ ...message, leftAt: Date.now() });
      this.#succeeded();
    } else if (Math.abs(Date.now() - leftAt) < REPEAT_AFTER) {
      await pause(REPEAT_AFTER, signal);
      return this.reread();
    } else if (Date.now() - leftAt > REPEAT_FOR && !this.#turn(id)) {
      return this.reread();
    }

    try {
      const turn = await this.#gateway.ask(id, text, isRetry, this.#stopped.signal);
      this.sync();
      // If another tab has dealt with the message meanwhile, this reply may be out of date.
      const stored = this.#store.message(id);
      if (stored?.state !== "pending" || stored.order !== order) return this.reread();
      this.turns = [...this.turns.filter((other) => other.id !== id), turn];
      this.#settle(turn, true);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === "busy" || error.code === "id_taken") throw error;
      // This request was turned away, but an earlier one may have been taken.
      if (leftAt !== undefined) await this.#read(signal);
      const stored = this.#store.message(id);
      if (stored?.state === "pending" && stored.order === order) this.#fail(stored, "refused", error.message);
    }
    this.#succeeded();
  }

  /** Brings a stored message in line with the gateway's turn of the same id. */
  #settle(turn: Turn, isReplyToSending: boolean): void {
    const message = this.#seen.get(turn.id);
    if (!message) return;
    const { id, text, token, order, state, isRetry } = message;
    if (turn.input !== text) {
      // Two tabs sent different edits of one draft, and the other took the id.
      this.#save({ id: derivedId(id, text), text, token, order, state: "pending" });
      this.#remove(id);
    } else if (turn.status === "refused") {
      const awaitsRetry = state === "pending" && isRetry && !isReplyToSending;
      if (!awaitsRetry && state !== "refused") this.#save({ id, text, token, order, state: "refused" });
    } else if (isAnswered(turn) && token === this.#store.token) {
      this.#remove(id);
    } else if (state !== "accepted") {
      this.#save({ id, text, token, order, state: "accepted" });
    }
  }

  /** Drops a reply that another tab's work has overtaken, even if the browser has not said so yet. */
  #noticeOtherTabs(signal: AbortSignal): void {
    this.sync();
    signal.throwIfAborted();
  }

  #succeeded(): void {
    this.#failures = 0;
    this.failure = undefined;
    this.#onChange();
  }

  #markCancelled(message: Message): void {
    this.#fail({ ...message, isCancelled: true }, "refused");
    this.#onChange();
  }

  #fail(message: Message, state: "refused" | "missing", refusal?: string): void {
    this.#save({ ...message, state, refusal, after: this.turns.at(-1)?.id ?? "" });
  }

  #save(message: Message): void {
    this.#seen.set(message.id, message);
    this.#store.saveMessage(message);
  }

  #remove(id: string): void {
    this.#seen.delete(id);
    this.#store.removeMessage(id);
  }

  #turn(id: string): Turn | undefined {
    return this.turns.find((turn) => turn.id === id);
  }

  #replaceTurn(turn: Turn): void {
    this.turns = this.turns.map((other) => (other.id === turn.id ? turn : other));
  }
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve();
    const timer = ms < Infinity ? setTimeout(resolve, ms) : undefined;
    signal.addEventListener("abort", () => {
      clearTimeout(timer);
      resolve();
    });
  });
}
