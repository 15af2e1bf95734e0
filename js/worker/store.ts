// A Durable Object's storage, as the Rust side declares it.

/** The part of Cloudflare's `DurableObjectStorage` that is used here. */
export interface Storage {
  kv: {
    get(key: string): string | undefined;
    put(key: string, value: string): void;
    delete(key: string): boolean;
    list(range: { start: string; end: string }): Iterable<[string, string]>;
  };
  setAlarm(time: number): Promise<void>;
  deleteAll(): Promise<void>;
}

export type Store = ReturnType<typeof storeOver>;

export function storeOver(storage: Storage) {
  return {
    get: (key: string) => storage.kv.get(key),
    put: (key: string, value: string) => storage.kv.put(key, value),
    delete: (key: string) => storage.kv.delete(key),
    keys: (start: string, end: string) => Array.from(storage.kv.list({ start, end }), ([key]) => key),
    wakeAt: (time: number) => void storage.setAlarm(time),
  };
}
