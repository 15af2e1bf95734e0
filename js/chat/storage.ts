// JSON in the browser's storage, which may be blocked or full. What it refuses lasts as long as the page.

/** Null stands for a removal that was refused. */
const unsaved = new Map<string, string | null>();
const listeners = new Set<Listener>();

type Listener = (key: string | null, isRemoved: boolean) => void;

function attempt<T>(use: () => T): T | undefined {
  try {
    return use();
  } catch {
    return undefined;
  }
}

export function read<T>(key: string): T | undefined {
  const text = unsaved.has(key) ? unsaved.get(key) : attempt(() => localStorage.getItem(key));
  return attempt(() => JSON.parse(text ?? "null") ?? undefined);
}

export function readAll<T>(prefix: string): T[] {
  const keys = new Set([...(attempt(() => Object.keys(localStorage)) ?? []), ...unsaved.keys()]);
  return [...keys].flatMap((key) => (key.startsWith(prefix) ? (read<T>(key) ?? []) : []));
}

/** With no value, removes the key. */
export function write(key: string, value?: unknown): void {
  const text = value === undefined ? null : JSON.stringify(value);
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    unsaved.delete(key);
  } catch {
    unsaved.set(key, text);
  }
  // The browser tells other tabs, but not another chat in this one.
  for (const listener of listeners) queueMicrotask(() => listener(key, text === null));
}

export const hasUnsaved = (prefix: string): boolean =>
  [...unsaved.keys()].some((key) => key.startsWith(prefix));

/** True if the browser has nothing under this key, so that no other tab can read it. */
export const isOnlyInThisPage = (key: string): boolean =>
  unsaved.has(key) && !attempt(() => localStorage.getItem(key));

export function onChange(listener: Listener, signal: AbortSignal): void {
  listeners.add(listener);
  signal.addEventListener("abort", () => listeners.delete(listener));
  addEventListener("storage", ({ key, newValue }) => listener(key, newValue === null), { signal });
}

export const readForTab = (key: string): string | undefined =>
  attempt(() => sessionStorage.getItem(key) ?? undefined);

export const writeForTab = (key: string, text: string): void =>
  attempt(() => sessionStorage.setItem(key, text));
