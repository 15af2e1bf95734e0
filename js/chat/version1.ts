// Copies what version 1 of the element stored. Its key is only read, since a tab may still run that script.
import { derivedId } from "./ids.ts";
import { read } from "./storage.ts";
import type { Store } from "./store.ts";

interface Version1 {
  token: string;
  latest?: string;
  draft: string;
  /** The turn id under which the draft was sent, if no reply to that came. */
  sentAs?: string;
}

/** Returns true if the old script has emptied its box since the last call, as it does once a question is sent. */
export function importVersion1(store: Store, gateway: string, agent = ""): boolean {
  const old = read<Version1>(`endue-chat/1 ${gateway} ${agent}`.trim());
  if (!old?.token) return false;
  const { token, latest, draft: text, sentAs } = old;
  const hash = derivedId(text, sentAs);
  if (store.imported === hash) return false;

  if (!store.token) store.startConversation(token);
  // The old script has since edited or sent these.
  for (const draft of store.drafts()) if (draft.isImported) store.removeDraft(draft.id);
  if (sentAs) {
    // When it left is not known, so it is looked for and is not sent unasked.
    const order = store.nextOrder();
    store.saveMessage(
      store.message(sentAs) ?? { id: sentAs, text, token, order, state: "pending", leftAt: 0 },
    );
  } else if (text) {
    store.saveDraft({ id: derivedId(token, latest, text), text, editedAt: Date.now(), isImported: true });
  }
  store.imported = hash;
  return !text;
}
