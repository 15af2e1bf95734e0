// <endue-chat>: a conversation with an agent, through the gateway that served this script.
import styles from "./chat.css";
import { Conversation, Refused, type Turn } from "./gateway.ts";
import { randomId, recall, remember, storageKey, type Remembered } from "./memory.ts";
import { answer, create, question } from "./view.ts";

const SERVED_FROM = new URL(import.meta.url).origin;
/** Safari ends a composition before it reports the Enter that ended it, and marks that key only so. */
const INPUT_METHOD_KEY = 229;

class EndueChat extends HTMLElement {
  #title = create("h2", { id: "title", part: "title" });
  #restart = create("button", { type: "button", part: "restart" }, "New chat");
  #greeting = create("p", { part: "answer" });
  #log = create("div", { role: "log", part: "log", tabindex: "0", "aria-label": "Messages" });
  #problem = create("p", { role: "alert", part: "problem" });
  #input = create("textarea", { part: "input", rows: "1", dir: "auto", "aria-label": "Your message" });
  #send = create("button", { part: "send" }, "Send");
  #answers = new Map<string, HTMLElement>();
  #state: Remembered = { token: randomId(), draft: "" };
  #leaving = new AbortController();

  constructor() {
    super();
    const form = create("form", {}, this.#input, this.#send);
    const header = create("div", { class: "header" }, this.#title, this.#restart);
    const root = this.attachShadow({ mode: "open" });
    root.append(create("section", { "aria-labelledby": "title" }, header, this.#log, this.#problem, form));
    // Unlike a style element, this needs nothing of the page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(styles);
    root.adoptedStyleSheets = [sheet];

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      if (!this.#isBusy && this.#input.value.trim()) this.#work((conversation) => this.#ask(conversation));
    });
    this.#input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY)
        return;
      event.preventDefault();
      form.requestSubmit();
    });
    this.#input.addEventListener("input", () => this.#keep({ draft: this.#input.value, sentAs: undefined }));
    this.#restart.addEventListener("click", () => {
      this.#keep({ token: randomId(), latest: undefined, sentAs: undefined });
      this.#reset();
      this.#input.focus();
    });
  }

  connectedCallback() {
    this.#title.textContent = this.getAttribute("label") ?? "Ask us";
    this.#greeting.textContent = this.getAttribute("greeting");
    this.#input.placeholder = this.getAttribute("placeholder") ?? "Type a message";
    const earlier = recall(this.#storageKey);
    this.#state = earlier ?? this.#state;
    this.#input.value = this.#state.draft;
    this.#reset();
    if (earlier) this.#work((conversation) => this.#catchUp(conversation));
    addEventListener("storage", this.#followOtherTab);
  }

  disconnectedCallback() {
    removeEventListener("storage", this.#followOtherTab);
    this.#leaving.abort();
  }

  /** Tabs share one conversation. Otherwise one would overwrite the token that the other's answers need. */
  #followOtherTab = () => {
    const { token, latest } = recall(this.#storageKey) ?? this.#state;
    if (token === this.#state.token && latest === this.#state.latest) return;
    this.#state = { ...this.#state, token, latest };
    this.#reset();
    if (latest) this.#work((conversation) => this.#catchUp(conversation));
  };

  get #gateway() {
    return new URL(this.getAttribute("gateway") ?? SERVED_FROM, location.href).origin;
  }

  get #storageKey() {
    return storageKey(this.#gateway, this.getAttribute("agent"));
  }

  // A disabled button would drop the keyboard's focus.
  get #isBusy() {
    return this.#send.ariaDisabled === "true";
  }

  set #isBusy(isBusy: boolean) {
    this.#send.ariaDisabled = `${isBusy}`;
  }

  #keep(changes: Partial<Remembered>) {
    this.#state = { ...this.#state, ...changes };
    return remember(this.#storageKey, this.#state);
  }

  #reset() {
    this.#leaving.abort();
    this.#leaving = new AbortController();
    this.#answers.clear();
    this.#log.replaceChildren(...(this.#greeting.textContent ? [this.#greeting] : []));
    this.#problem.textContent = "";
    this.#isBusy = false;
  }

  async #work(task: (conversation: Conversation) => Promise<void>) {
    const { signal } = this.#leaving;
    this.#isBusy = true;
    this.#problem.textContent = "";
    try {
      await task(new Conversation(this.#gateway, this.#state.token, signal));
    } catch (error) {
      const unreachable = "The assistant cannot be reached. Check your connection and try again.";
      if (!signal.aborted) this.#problem.textContent = error instanceof Refused ? error.message : unreachable;
    }
    if (!signal.aborted) this.#isBusy = false;
  }

  async #catchUp(conversation: Conversation) {
    const turns = await conversation.history();
    for (const turn of turns) this.#show(turn);
    const last = turns.at(-1);
    if (last && !last.done) await conversation.watch(last.id, (turn) => this.#show(turn));
  }

  async #ask(conversation: Conversation) {
    // The id is kept before the question leaves, so that sending the same draft again cannot run it twice.
    const sentAs = this.#state.sentAs ?? randomId();
    if (!this.#keep({ draft: this.#input.value, sentAs })) {
      this.#problem.textContent = "This browser cannot save the chat, so it ends when you close the page.";
    }
    const turn = await conversation.ask(sentAs, this.#input.value, this.getAttribute("agent") ?? undefined);
    this.#keep({ latest: turn.id });
    this.#show(turn);
    this.#log.scrollTop = this.#log.scrollHeight;
    if (!turn.done) await conversation.watch(turn.id, (changed) => this.#show(changed));
  }

  #show(turn: Turn) {
    if (turn.id === this.#state.sentAs) {
      this.#input.value = "";
      this.#keep({ draft: "", sentAs: undefined, latest: turn.id });
    }
    const log = this.#log;
    const isAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    const [before, after] = [this.#answers.get(turn.id), answer(turn)];
    if (before?.isEqualNode(after)) return;
    if (before) before.replaceWith(after);
    else log.append(question(turn), after);
    this.#answers.set(turn.id, after);
    // A long answer is read from its start.
    if (isAtEnd) log.scrollTop = after.offsetTop - log.clientHeight / 4;
  }
}

if (!customElements.get("endue-chat")) customElements.define("endue-chat", EndueChat);
