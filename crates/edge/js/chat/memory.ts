// What the element remembers in the visitor's browser, so that a closed tab loses nothing.

/** The format's version is part of the key, so that no script overwrites what a newer one stored. */
export const storageKey = (gateway: string, agent: string | null) =>
  `endue-chat/1 ${gateway} ${agent ?? ""}`.trim();

export interface Remembered {
  /** The secret that owns the conversation. */
  token: string;
  /** The turn that was last asked, by which other tabs see that there is news. */
  latest?: string;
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
    return JSON.parse(localStorage.getItem(key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, state: Remembered): boolean {
  try {
    localStorage.setItem(key, JSON.stringify(state));
    return true;
  } catch {
    return false;
  }
}
