// The element's markup. It is built node by node, so no text can become HTML.
import type { AnswerNode, Turn } from "./gateway.ts";

const NOTES: Record<string, string> = {
  queued: "Waiting in line…",
  running: "Thinking…",
  awaiting_approval: "Waiting for a person to approve this. You can come back later.",
  refused: "The assistant could not take this question. Please try again later, or start a new chat.",
  unknown: "The answer was lost on its way. You can ask again.",
  partial: "This answer is incomplete.",
  completed: "",
};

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

export function question(turn: Turn) {
  const speaker = create("span", { class: "hidden" }, "You: ");
  return create("p", { part: "question", dir: "auto" }, speaker, turn.input);
}

export function answer(turn: Turn) {
  const element = create(
    "div",
    { part: "answer", dir: "auto" },
    create("span", { class: "hidden" }, "Assistant: "),
  );
  for (const node of turn.answer_nodes ?? []) element.append(answerNode(node));
  const isSilent = turn.done && !turn.answer_nodes?.length;
  const note = NOTES[turn.status] || (isSilent ? "The assistant could not answer this." : "");
  if (note) element.append(create("p", { class: turn.done ? "note" : "note waiting" }, note));
  return element;
}
