// Draws the entries. It touches only what changed, so that focus, selections and screen readers keep their place.
import type { Action, Entry } from "./entries.ts";
import { create, outcome, question } from "./view.ts";

/** More than a notice under the log takes from its height. */
const NEAR_END_PX = 80;

interface Row {
  element: HTMLElement;
  entry?: Entry;
}

/** Without the answer, which is large and comes only with a change of state. */
const summary = (entry?: Entry) => JSON.stringify({ ...entry, answer: entry?.answer?.length });

export class Log {
  element = create("div", { role: "log", part: "log", tabindex: "0", "aria-label": "Messages" });
  #greeting = create("p", { part: "answer" });
  #rows = new Map<string, Row>();
  #act: (action: Action, id: string) => void;

  constructor(act: (action: Action, id: string) => void) {
    this.#act = act;
  }

  reset(greeting: string | null): void {
    this.#rows.clear();
    this.#greeting.textContent = greeting;
    this.element.replaceChildren(...(greeting ? [this.#greeting] : []));
  }

  scrollToEnd(): void {
    this.element.scrollTop = this.element.scrollHeight;
  }

  draw(entries: Entry[]): void {
    const log = this.element;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX;
    const earlierRows = this.#rows;
    this.#rows = new Map();
    let firstUpdated: HTMLElement | undefined;
    let lastAdded: HTMLElement | undefined;
    for (const entry of entries) {
      const key = `${entry.id} ${entry.isFromEarlierChat} ${entry.text}`;
      const row = earlierRows.get(key) ?? { element: create("div", { class: "entry" }, ...question(entry)) };
      earlierRows.delete(key);
      this.#rows.set(key, row);
      if (summary(row.entry) === summary(entry)) continue;
      const drawn = outcome(entry, (action) => this.#act(action, entry.id));
      if (row.entry) {
        row.element.lastChild?.replaceWith(drawn);
        firstUpdated ??= drawn;
      } else {
        row.element.append(drawn);
        lastAdded = drawn;
      }
      row.entry = entry;
    }
    for (const { element } of earlierRows.values()) element.remove();

    let place = this.#greeting.parentNode ? 1 : 0;
    for (const { element } of this.#rows.values()) {
      const occupant = log.children[place++] ?? null;
      if (occupant !== element) log.insertBefore(element, occupant);
    }
    // A long answer is read from its start.
    const changed = firstUpdated ?? lastAdded;
    if (changed && isAtEnd) log.scrollTop = changed.offsetTop - log.clientHeight / 4;
  }
}
