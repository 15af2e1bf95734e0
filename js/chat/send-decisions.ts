// Decides whether a message leaves or is cancelled, when two tabs try both at once. A tab can see another's
// write to localStorage late, even under a lock, so the decision is made in an IndexedDB transaction.
import type { Message } from "./store.ts";

export type Fate = "leaves" | "cancelled";

interface Decision {
  fate: Fate;
  /** A cancellation holds for one place in the queue, so that a retry can leave. */
  order: number;
  decidedAt: number;
}

const DATABASE = "endue-chat/2";
const DECISIONS = "departures";
/** A decision is needed only until every tab can see it in the stored message. */
const KEEP_FOR = 24 * 3_600_000;
/** A database that never answers must not stop the chat. */
const LONGEST_WAIT = 3_000;

/** Gives the fate that was proposed first by any tab, or `undefined` if the database cannot be used. */
export function decide(message: Message, proposed: Fate): Promise<Fate | undefined> {
  return new Promise<Fate>((resolve, reject) => {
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

function record(database: IDBDatabase, { id, order }: Message, proposed: Fate): Promise<Fate> {
  return new Promise((resolve, reject) => {
    const transaction = database.transaction(DECISIONS, "readwrite");
    transaction.onabort = reject;
    const decisions = transaction.objectStore(DECISIONS);
    const reading: IDBRequest<Decision | undefined> = decisions.get(id);
    reading.onsuccess = () => {
      const earlier = reading.result;
      const fate =
        earlier && (earlier.fate === "leaves" || earlier.order === order) ? earlier.fate : proposed;
      decisions.put({ fate, order, decidedAt: Date.now() } satisfies Decision, id);
      removeExpired(decisions);
      transaction.oncomplete = () => resolve(fate);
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
