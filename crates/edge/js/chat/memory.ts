// What the element remembers in the visitor's browser, so that a closed tab loses nothing.

const VERSION = 1;

export interface Remembered {
  /** The secret that owns the conversation. */
  token: string;
  draft: string;
  /** The turn id under which the draft was sent, if no reply to that came. */
  sentAs?: string;
}

export function randomId(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Storage may be blocked or full. The conversation then lasts as long as the page. */
export function recall(key: string): Remembered | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "null");
    return stored?.version === VERSION ? stored : undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, state: Remembered): boolean {
  try {
    localStorage.setItem(key, JSON.stringify({ ...state, version: VERSION }));
    return true;
  } catch {
    return false;
  }
}
