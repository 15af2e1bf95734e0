// The state of a chat and all that a visitor can do with it, with no DOM.
import { Conversation } from "./conversation.ts";
import { Draft } from "./draft.ts";
import { askedAgainId, entriesOf, type Action, type Entry } from "./entries.ts";
import { Gateway, Refusal } from "./gateway.ts";
import { derivedId } from "./ids.ts";
import { Store, type Message } from "./store.ts";
import { importVersion1 } from "./version1.ts";

export interface Snapshot {
  draft: string;
  entries: Entry[];
  /** Requests to the gateway are failing, and are being repeated. */
  isCutOff: boolean;
  /** The gateway's words, if it refuses to show the conversation. */
  refusal?: string;
  /** False if the browser's storage is blocked or full. */
  isSaved: boolean;
  /** The visitor's last action was a Cancel that did not stop its message. */
  hasCancelFailed: boolean;
}

export class Chat {
  #origin: string;
  #agent: string | undefined;
  #store: Store;
  #draft: Draft;
  /** By token: the current conversation, and earlier ones that still have a stored message. */
  #conversations = new Map<string, Conversation>();
  #newToken: string | undefined;
  #hasCancelFailed = false;
  #snapshot: Snapshot | undefined;
  #listeners = new Set<() => void>();
  #closed = new AbortController();

  constructor({ gateway, agent }: { gateway: string; agent?: string }) {
    this.#origin = gateway;
    this.#agent = agent;
    this.#store = new Store(gateway, agent);
    importVersion1(this.#store, gateway, agent);
    this.#draft = new Draft(this.#store);
    this.#store.onChange((removedId) => this.#sync(removedId), this.#closed.signal);
    this.#sync();
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The same object until something changes. */
  getSnapshot(): Snapshot {
    return (this.#snapshot ??= this.#takeSnapshot());
  }

  /** Takes in what other tabs have stored. The browser does not tell a tab that is asleep. */
  sync(): void {
    this.#sync();
  }

  /** Also reads the gateway again, as when the page or the network comes back. */
  refresh(): void {
    this.#sync();
    for (const conversation of this.#conversations.values()) conversation.reread();
  }

  /** `isReplacement` says that the text was typed over all of the last draft, and is not an edit of it. */
  setDraft(text: string, isReplacement = false): void {
    this.#hasCancelFailed = false;
    this.#currentToken();
    if (isReplacement && text !== this.#draft.text) this.#draft.edit("");
    this.#draft.edit(text);
    this.#sync();
  }

  /** Moves the draft into the queue, unless another tab has sent or changed it since it was shown. */
  send(): void {
    const shown = this.#draft.text;
    this.#sync();
    const { id, text } = this.#draft;
    if (text !== shown || !text.trim()) return;
    // The id is taken if this tab was edited in the instant that another sent the draft.
    this.#enqueue(this.#store.message(id) ? derivedId(id, text) : id, text);
    this.#draft.markSent();
    this.#sync();
  }

  /** Does one of an entry's `actions`, if it still has that one. */
  act(action: Action, id: string): void {
    this.#hasCancelFailed = false;
    this.#sync();
    const message = this.#store.message(id);
    const entry = this.getSnapshot().entries.find((entry) => entry.id === id);
    if (!entry?.actions.includes(action)) {
      // The button was out of date, as in a tab that had not heard of another's sending.
      this.#hasCancelFailed = action === "cancel" && !message?.isCancelled;
    } else if (action === "cancel") {
      if (message) void this.#cancel(message);
    } else if (action === "retry") {
      // Only a message that surely did not run may move to the current conversation.
      const token = entry.state === "missing" ? message?.token : undefined;
      this.#enqueue(id, entry.text, token, entry.state !== "cancelled");
    } else {
      if (action === "askAgain") this.#enqueue(askedAgainId(id), entry.text);
      if (action === "edit") this.#draft.edit([this.#draft.text, entry.text].filter(Boolean).join("\n"));
      this.#store.removeMessage(id);
    }
    this.#sync();
  }

  /** Starts a new conversation. The draft stays, and so does every question that has no answer yet. */
  startNew(): void {
    this.#hasCancelFailed = false;
    this.#sync();
    const store = this.#store;
    const token = store.token;
    if (!token) return;
    const { entries } = this.getSnapshot();
    for (const { id, text, state } of entries) {
      if (state === "answered" || state === "partial") {
        store.removeMessage(id);
      } else if (!store.message(id) && !entries.some((other) => other.id === askedAgainId(id))) {
        // Version 1 stored nothing of a question once the gateway had it.
        store.saveMessage({ id, text, token, order: store.nextOrder(), state: "accepted" });
      }
    }
    this.#newToken = store.startConversation();
    this.#sync();
  }

  close(): void {
    this.#closed.abort();
    for (const conversation of this.#conversations.values()) conversation.stop();
  }

  async #cancel(message: Message): Promise<void> {
    this.#hasCancelFailed = !(await this.#conversations.get(message.token)?.cancel(message));
    this.#sync();
  }

  #currentToken(): string {
    return this.#store.token ?? (this.#newToken = this.#store.startConversation());
  }

  #enqueue(id: string, text: string, token = this.#currentToken(), isRetry?: boolean): void {
    this.#store.saveMessage({ id, text, token, order: this.#store.nextOrder(), state: "pending", isRetry });
  }

  #sync(removedId?: string): void {
    if (this.#closed.signal.aborted) return;
    const store = this.#store;
    const hasOldScriptSent = importVersion1(store, this.#origin, this.#agent);
    this.#draft.sync();

    const tokens = new Set([...store.messages().map(({ token }) => token), store.token]);
    for (const token of tokens) {
      if (!token || this.#conversations.has(token)) continue;
      const gateway = new Gateway(this.#origin, this.#agent, token);
      const isNew = token === this.#newToken;
      this.#conversations.set(token, new Conversation(token, isNew, store, gateway, () => this.#changed()));
    }
    for (const [token, conversation] of this.#conversations) {
      if (tokens.has(token)) {
        conversation.sync(removedId);
        if (hasOldScriptSent) conversation.reread();
      } else {
        conversation.stop();
        this.#conversations.delete(token);
      }
    }
    this.#changed();
  }

  #changed(): void {
    this.#snapshot = undefined;
    for (const listener of this.#listeners) listener();
  }

  #takeSnapshot(): Snapshot {
    const current = this.#conversations.get(this.#store.token ?? "");
    const all = [...this.#conversations.values()];
    const earlier = all.filter((other) => other !== current).flatMap((other) => entriesOf(other, true));
    const failure = all.find(({ failure }) => failure)?.failure;
    return {
      draft: this.#draft.text,
      entries: current ? [...earlier, ...entriesOf(current, false)] : earlier,
      isCutOff: !!failure,
      refusal: failure instanceof Refusal ? failure.message : undefined,
      isSaved: this.#store.isSaved,
      hasCancelFailed: this.#hasCancelFailed,
    };
  }
}
