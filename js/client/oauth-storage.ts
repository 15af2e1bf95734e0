// Where sign-ins are kept unless the caller says otherwise.
import type { OAuthStorage } from "./oauth.ts";

const DATABASE = "endue-client-oauth";
const STORE = "sign-ins";

let connection: IDBDatabase | undefined;

export function inMemory(): OAuthStorage {
  const values = new Map<string, string>();
  return {
    getItem: (key) => values.get(key),
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
  };
}

/** Not `localStorage`: a tab can get a lock before it sees the last holder's write, and reuse a spent token. */
export const inIndexedDb: OAuthStorage = {
  getItem: (key) => transact("readonly", (store) => store.get(key)),
  setItem: (key, value) => transact("readwrite", (store) => store.put(value, key)),
  removeItem: (key) => transact("readwrite", (store) => store.delete(key)),
};

/** Settles once the transaction has committed. */
async function transact<T>(
  mode: IDBTransactionMode,
  act: (store: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  const database = connection ?? (await open());
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(STORE, mode);
    const request = act(transaction.objectStore(STORE));
    transaction.addEventListener("complete", () => resolve(request.result));
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
}

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.addEventListener("upgradeneeded", () => request.result.createObjectStore(STORE));
    request.addEventListener("success", () => resolve(keep(request.result)));
    request.addEventListener("error", () => reject(request.error));
  });
}

/** Until the site's data is cleared, or another tab deletes or upgrades the database. */
function keep(database: IDBDatabase): IDBDatabase {
  for (const end of ["close", "versionchange"]) {
    database.addEventListener(end, () => {
      database.close();
      connection = undefined;
    });
  }
  return (connection = database);
}
