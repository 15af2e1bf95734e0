// The format of what a chat keeps in the browser. Storage has no transactions between tabs, so each
// draft and each message has a key of its own, and no tab's write can undo another's.
import { randomId } from "./ids.ts";
import {
  hasUnsaved,
  isOnlyInThisPage,
  onChange,
  read,
  readAll,
  readForTab,
  write,
  writeForTab,
} from "./storage.ts";

export interface StoredDraft {
  /** Becomes the id of the message. */
  id: string;
  text: string;
  editedAt: number;
  /** Copied from version 1, and not edited since. */
  isImported?: boolean;
}

/** Kept from Enter until it has an answer. */
export interface Message {
  id: string;
  text: string;
  /** The secret of its conversation. The gateway knows a repeat only there. */
  token: string;
  /** Its place in the queue, which a retry renews. */
  order: number;
  /**
   * - `pending`: to be sent, or sent with no reply.
   * - `accepted`: the gateway has it.
   * - `refused`: it surely did not run.
   * - `missing`: the gateway has no record of it, but may have had one that expired.
   */
  state: "pending" | "accepted" | "refused" | "missing";
  /** When it first left. It is stored before the request is made. */
  leftAt?: number;
  /** It also left before it was last queued. */
  isRetry?: boolean;
  /** It is `refused` because the visitor took it back before it left. */
  isCancelled?: boolean;
  /** The gateway's words for why it turned the message away. */
  refusal?: string;
  /** The turn that was last when it failed, or "" if there was none. */
  after?: string;
}

/** Another tab may be about to send it all the same, which `send-decisions.ts` decides. */
export const hasNeverLeft = ({ state, leftAt, isRetry }: Message): boolean =>
  state === "pending" && leftAt === undefined && !isRetry;

const DISCARDS_KEPT = 20;

export class Store {
  /** The version is part of every key, so that no script overwrites what another version stored. */
  #prefix: string;

  constructor(gateway: string, agent = "") {
    this.#prefix = `endue-chat/2 ${gateway}/${encodeURIComponent(agent)} `;
  }

  get isSaved(): boolean {
    return !hasUnsaved(this.#prefix);
  }

  /** The secret of the current conversation. Nothing is stored until the visitor types. */
  get token(): string | undefined {
    return read(`${this.#prefix}token`);
  }

  startConversation(token = randomId()): string {
    write(`${this.#prefix}token`, token);
    return token;
  }

  messages(): Message[] {
    return readAll<Message>(`${this.#prefix}message `).sort(
      (a, b) => a.order - b.order || (a.id < b.id ? -1 : 1),
    );
  }

  message(id: string): Message | undefined {
    return read(`${this.#prefix}message ${id}`);
  }

  isHiddenFromOtherTabs(id: string): boolean {
    return isOnlyInThisPage(`${this.#prefix}message ${id}`);
  }

  saveMessage(message: Message): void {
    write(`${this.#prefix}message ${message.id}`, message);
  }

  removeMessage(id: string): void {
    write(`${this.#prefix}message ${id}`);
  }

  /** Comes after every stored message, even if the clock was set back. */
  nextOrder(): number {
    return Math.max(Date.now(), (this.messages().at(-1)?.order ?? 0) + 1);
  }

  /** The newest comes last. */
  drafts(): StoredDraft[] {
    return readAll<StoredDraft>(`${this.#prefix}draft `).sort((a, b) => a.editedAt - b.editedAt);
  }

  draft(id: string): StoredDraft | undefined {
    return read(`${this.#prefix}draft ${id}`);
  }

  saveDraft(draft: StoredDraft): void {
    write(`${this.#prefix}draft ${draft.id}`, draft);
  }

  removeDraft(id: string): void {
    write(`${this.#prefix}draft ${id}`);
  }

  /** The latest drafts that were removed without being sent. */
  discards(): string[] {
    return read(`${this.#prefix}discards`) ?? [];
  }

  discardDraft(id: string): void {
    write(`${this.#prefix}discards`, [...this.discards(), id].slice(-DISCARDS_KEPT));
    this.removeDraft(id);
  }

  /** The draft that was last typed in this tab. */
  get tabDraftId(): string | undefined {
    return readForTab(`${this.#prefix}draft`);
  }

  set tabDraftId(id: string) {
    writeForTab(`${this.#prefix}draft`, id);
  }

  /** A hash of what was last copied from version 1. */
  get imported(): string | undefined {
    return read(`${this.#prefix}imported`);
  }

  set imported(hash: string) {
    write(`${this.#prefix}imported`, hash);
  }

  /** `removedId` names a message that was removed, which is all that a slow tab may see of its life. */
  onChange(listener: (removedId?: string) => void, signal: AbortSignal): void {
    const prefix = `${this.#prefix}message `;
    onChange((key, isRemoved) => {
      if (key && !key.startsWith("endue-chat/")) return;
      listener(isRemoved && key?.startsWith(prefix) ? key.slice(prefix.length) : undefined);
    }, signal);
  }
}
