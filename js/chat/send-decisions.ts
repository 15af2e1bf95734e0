// Decides whether a message leaves or is cancelled, when two tabs try both at once. A tab can see another's
// write to localStorage late, even under a lock, so the decision is made in an IndexedDB transaction.
import type { Message } from "./store.ts";

export type SendDecision = "leaves" | "cancelled";

interface StoredDecision {
  /** Browsers already hold records with this name and these values. */
  fate: SendDecision;
  /** A cancellation holds for one place in the queue, so that a retry can leave. */
  order: number;
  decidedAt: number;
}

const DATABASE = "endue-chat/2";
/** The store has this name in browsers already. */
const DECISIONS = "departures";
/** A decision is needed only until every tab can see it in the stored message. */
const KEEP_FOR = 24 * 3_600_000;
/** A database that never answers must not stop the chat. */
const LONGEST_WAIT = 3_000;

/** Gives the decision that any tab proposed first, or `undefined` if the database cannot be used. */
export function decide(message: Message, proposed: SendDecision): Promise<SendDecision | undefined> {
  return new Promise<SendDecision>((resolve, reject) => {
    setTimeout(reject, LONGEST_WAIT);
    const opening = indexedDB.open(DATABASE, 1);
    opening.onupgradeneeded = () => opening.result.createObjectStore(DECISIONS);
    opening.onerror = reject;
    opening.onsuccess = () => {
      record(opening.result, message, proposed).then(resolve, reject);
      // It closes when the transaction ends.
      opening.result.close();
    };
  }).catch(() => undefined);
}

function record(
  database: IDBDatabase,
  { id, order }: Message,
  proposed: SendDecision,
): Promise<SendDecision> {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(DECISIONS, "readwrite");
    transaction.onabort = reject;
    const decisions = transaction.objectStore(DECISIONS);
    const reading: IDBRequest<StoredDecision | undefined> = decisions.get(id);
    reading.onsuccess = () => {
      const earlier = reading.result;
      const decision =
        earlier && (earlier.fate === "leaves" || earlier.order === order) ? earlier.fate : proposed;
      decisions.put({ fate: decision, order, decidedAt: Date.now() } satisfies StoredDecision, id);
      removeExpired(decisions);
      transaction.oncomplete = () => resolve(decision);
    };
  });
}

function removeExpired(decisions: IDBObjectStore): void {
  const walk = decisions.openCursor();
  walk.onsuccess = () => {
    const cursor = walk.result;
    if (cursor && Date.now() - cursor.value.decidedAt > KEEP_FOR) cursor.delete();
    cursor?.continue();
  };
}
