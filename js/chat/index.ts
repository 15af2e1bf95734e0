// <endue-chat>: draws a chat with an agent, through the gateway that served this script.
import styles from "./chat.css";
import { Chat, type Snapshot } from "./chat.ts";
import { Log } from "./log.ts";
import { create } from "./view.ts";
import { NOTICES } from "./wording.ts";

const SERVED_FROM = new URL(import.meta.url).origin;
/** Safari ends a composition before it reports the Enter that ended it, and marks that key only so. */
const INPUT_METHOD_KEY = 229;

class EndueChat extends HTMLElement {
  #title = create("h2", { id: "title", part: "title" });
  #restart = create("button", { type: "button", part: "restart" }, "New chat");
  #problem = create("p", { role: "alert", part: "problem" });
  #input = create("textarea", { part: "input", rows: "1", dir: "auto", "aria-label": "Your message" });
  #log = new Log((action, id) => {
    this.#chat?.act(action, id);
    if (action === "retry" || action === "askAgain") this.#log.scrollToEnd();
    // The button that had the focus is gone.
    this.#input.focus();
  });
  #chat: Chat | undefined;
  #disconnected = new AbortController();

  constructor() {
    super();
    const input = this.#input;
    const form = create("form", {}, input, create("button", { part: "send" }, "Send"));
    const header = create("div", { class: "header" }, this.#title, this.#restart);
    const root = this.attachShadow({ mode: "open" });
    root.append(
      create("section", { "aria-labelledby": "title" }, header, this.#log.element, this.#problem, form),
    );
    // Unlike a style element, this needs nothing of the page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      // A page's script can fill the box without an event.
      if (input.value !== this.#chat?.getSnapshot().draft) this.#chat?.setDraft(input.value);
      this.#chat?.send();
      this.#log.scrollToEnd();
    });
    input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY)
        return;
      event.preventDefault();
      form.requestSubmit();
    });
    let isReplacement = false;
    input.addEventListener("beforeinput", () => {
      // If another tab has sent the draft, it leaves the box before the edit lands.
      this.#chat?.sync();
      isReplacement = input.selectionEnd - input.selectionStart === input.value.length;
    });
    input.addEventListener("input", () => {
      this.#chat?.setDraft(input.value, isReplacement);
      isReplacement = false;
    });
    this.#restart.addEventListener("click", ({ detail }) => {
      if (detail < 2) this.#chat?.startNew();
      input.focus();
    });
  }

  connectedCallback(): void {
    this.#title.textContent = this.getAttribute("label") ?? "Ask us";
    this.#input.placeholder = this.getAttribute("placeholder") ?? "Type a message";
    this.#log.reset(this.getAttribute("greeting"));

    const gateway = new URL(this.getAttribute("gateway") ?? SERVED_FROM, location.href).origin;
    const chat = (this.#chat = new Chat({ gateway, agent: this.getAttribute("agent") ?? undefined }));
    chat.subscribe(() => this.#draw(chat.getSnapshot()));
    this.#draw(chat.getSnapshot());

    const { signal } = (this.#disconnected = new AbortController());
    addEventListener("online", () => chat.refresh(), { signal });
    addEventListener("pageshow", ({ persisted }) => persisted && chat.refresh(), { signal });
    document.addEventListener("visibilitychange", () => document.hidden || chat.refresh(), { signal });
  }

  disconnectedCallback(): void {
    this.#disconnected.abort();
    this.#chat?.close();
  }

  #draw({ draft, entries, isCutOff, refusal, isSaved, hasCancelFailed }: Snapshot): void {
    if (this.#input.value !== draft) this.#input.value = draft;
    const condition = refusal ?? (isCutOff ? NOTICES.cutOff : isSaved ? "" : NOTICES.unsaved);
    const problem = hasCancelFailed ? NOTICES.notCancelled : condition;
    if (this.#problem.textContent !== problem) this.#problem.textContent = problem;
    this.#log.draw(entries);
  }
}

if (!customElements.get("endue-chat")) customElements.define("endue-chat", EndueChat);
