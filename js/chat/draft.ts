// The text in one tab's box. Tabs that show the same draft share its edits and its id, so it is sent once.
import { derivedId, randomId } from "./ids.ts";
import type { Store } from "./store.ts";

export class Draft {
  id = randomId();
  text = "";
  #store: Store;
  #isTypedHere = false;

  /** Opens this tab's own draft, or else the newest. */
  constructor(store: Store) {
    this.#store = store;
    const drafts = store.drafts();
    const own = drafts.find(({ id }) => id === store.tabDraftId);
    const draft = own ?? drafts.at(-1);
    if (!draft) return;
    this.id = draft.id;
    this.text = draft.text;
    this.#isTypedHere = draft === own;
  }

  edit(text: string): void {
    const store = this.#store;
    if (!text) {
      if (this.text) store.discardDraft(this.id);
      return this.#reset();
    }
    // Another tab has sent what this one began with.
    if (!store.draft(this.id) && this.text) this.id = randomId();
    this.#save(text);
  }

  /** Empties the box, once its text is stored as a message. */
  markSent(): void {
    this.#store.removeDraft(this.id);
    this.#reset();
  }

  /** Takes in what other tabs have done with the draft. */
  sync(): void {
    const store = this.#store;
    // With no token, the site's storage was cleared, and the box holds the only copy.
    if (!this.text || !store.token) return;
    const stored = store.draft(this.id);
    if (stored && stored.text === store.message(this.id)?.text) {
      this.markSent();
    } else if (stored) {
      this.#isTypedHere &&= stored.text === this.text;
      this.text = stored.text;
    } else if (this.#isTypedHere && store.discards().includes(this.id)) {
      // Clearing another tab's box does not erase what was typed in this one.
      this.id = derivedId(this.id);
      this.#save(this.text);
    } else {
      this.#reset();
    }
  }

  #save(text: string): void {
    this.text = text;
    this.#isTypedHere = true;
    this.#store.saveDraft({ id: this.id, text, editedAt: Date.now() });
    this.#store.tabDraftId = this.id;
  }

  #reset(): void {
    this.id = randomId();
    this.text = "";
  }
}
