// The element's markup. It is built node by node, so no text can become HTML.
import type { Action, Entry, State } from "./entries.ts";
import type { AnswerNode } from "./gateway.ts";
import { ACTIONS, NOTICES, STATES } from "./wording.ts";

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string>,
  ...children: (Node | string)[]
) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children) element.append(child);
  return element;
}

function answerNode(node: AnswerNode): Node | string {
  if (typeof node === "string") return node;
  const element = document.createElement(node.tag);
  for (const child of node.children) element.append(answerNode(child));
  if (node.href)
    Object.assign(element, { href: node.href, target: "_blank", rel: "noopener noreferrer nofollow" });
  if (node.start) Object.assign(element, { start: node.start });
  // These scroll sideways, which a keyboard can do only from inside them.
  if (node.tag === "pre" || node.tag === "table") element.tabIndex = 0;
  return element;
}

/** These are news of the visitor's own message, and go under it. The rest go where the answer will be. */
const DELIVERY = new Set<State>(["waiting", "offline", "retry_offline", "sending", "unconfirmed", "held"]);
const UNDELIVERED = new Set<State>(["refused", "given_back", "cancelled", "missing"]);
const UNDER_WAY = new Set<State>(["checking", "queued", "running", "interrupted", "awaiting_approval"]);

const note = (text: string, className = "") => create("p", { part: "note", class: className }, text);

export function question({ text, isFromEarlierChat }: Entry): HTMLElement[] {
  const speaker = create("span", { class: "hidden" }, "You: ");
  const bubble = create("p", { part: "question", dir: "auto" }, speaker, text);
  return isFromEarlierChat ? [note(NOTICES.earlierChat, "origin"), bubble] : [bubble];
}

/** All that follows a question: its answer or its state, and what the visitor can do about it. */
export function outcome(entry: Entry, act: (action: Action) => void): HTMLElement {
  const { state, refusal } = entry;
  const words = refusal && UNDELIVERED.has(state) ? `${NOTICES.notSent} ${refusal}` : STATES[state];
  let element: HTMLElement;
  if (UNDELIVERED.has(state)) {
    element = create("div", { class: "delivery" }, create("p", { part: "problem" }, words));
  } else if (DELIVERY.has(state)) {
    element = create("div", { class: "delivery" }, note(words));
  } else {
    element = create(
      "div",
      { part: "answer", dir: "auto" },
      create("span", { class: "hidden" }, "Assistant: "),
    );
    if (entry.isNewSession) element.append(note(NOTICES.newSession));
    if (entry.mayAnswerEarlier) element.append(note(NOTICES.mayAnswerEarlier));
    for (const node of entry.answer ?? []) element.append(answerNode(node));
    if (words) element.append(note(words, UNDER_WAY.has(state) ? "waiting" : ""));
  }

  const buttons = entry.actions.map((action) => {
    const button = create("button", { type: "button", part: "action" }, ACTIONS[action]);
    // The first click of a double click can move another button under the pointer.
    button.addEventListener("click", ({ detail }) => detail < 2 && act(action));
    return button;
  });
  if (buttons.length) element.append(create("div", { class: "actions" }, ...buttons));
  return element;
}
