// What is known of each question, from the gateway's turns and the stored messages together.
import type { Conversation } from "./conversation.ts";
import type { AnswerNode, Turn } from "./gateway.ts";
import { derivedId } from "./ids.ts";
import { hasNeverLeft, type Message } from "./store.ts";

export type State =
  // It is in this browser, and goes by itself.
  | "waiting"
  | "offline"
  | "retry_offline"
  | "sending"
  | "unconfirmed"
  // The gateway has it.
  | "checking"
  | "queued"
  | "held"
  | "running"
  | "interrupted"
  | "awaiting_approval"
  // It surely did not run.
  | "refused"
  | "given_back"
  | "cancelled"
  // It ran, or may have.
  | "answered"
  | "partial"
  | "failed"
  | "unknown"
  | "missing";

export type Action = "cancel" | "retry" | "edit" | "askAgain" | "remove";

export interface Entry {
  id: string;
  text: string;
  state: State;
  /** The gateway's words for why it turned the message away. */
  refusal?: string;
  answer?: AnswerNode[];
  /** The agent answered without the messages before this one. */
  isNewSession: boolean;
  /** The answer could also be a late one to an earlier, unanswered message. */
  mayAnswerEarlier: boolean;
  /** It had no answer when the visitor started a new chat. */
  isFromEarlierChat: boolean;
  actions: Action[];
}

/** Asking again has one id for each question, so a double click or a second tab cannot ask twice. */
export const askedAgainId = (id: string): string => derivedId("again", id);

function stateOfTurn({ status, done, reason, answer_nodes }: Turn): State {
  const isOutage = reason === "outage";
  if (status === "unread") return "checking";
  if (status === "queued") return isOutage ? "held" : "queued";
  if (status === "refused") return isOutage ? "given_back" : "refused";
  if (!done) return isOutage ? "interrupted" : status === "awaiting_approval" ? status : "running";
  if (status === "unknown") return status;
  if (!answer_nodes?.length) return "failed";
  return status === "partial" ? status : "answered";
}

function stateOfMessage(
  { state, leftAt, isRetry, isCancelled }: Message,
  isBehind: boolean,
  isCutOff: boolean,
): State {
  if (isCancelled) return "cancelled";
  if (state !== "pending") return state === "accepted" ? "checking" : state;
  if (leftAt === undefined && isCutOff) return isRetry ? "retry_offline" : "offline";
  if (isCutOff) return "unconfirmed";
  return isBehind ? "waiting" : "sending";
}

function actionsFor(
  state: State,
  message: Message | undefined,
  isInHistory: boolean,
  isFromEarlierChat: boolean,
): Action[] {
  if (state === "waiting" || state === "offline") return message && hasNeverLeft(message) ? ["cancel"] : [];
  if (state === "refused" || state === "given_back" || state === "cancelled" || state === "missing") {
    return isInHistory && !isFromEarlierChat ? ["retry"] : ["retry", "edit"];
  }
  const actions: Action[] = state === "unknown" || state === "failed" ? ["askAgain"] : [];
  const isOver = actions.length > 0 || state === "answered" || state === "partial";
  return isOver && isFromEarlierChat ? [...actions, "remove"] : actions;
}

export function entriesOf(conversation: Conversation, isFromEarlierChat: boolean): Entry[] {
  const messages = conversation.messages();
  const messageOf = (id: string) => messages.find((message) => message.id === id);
  // A refused turn that is being retried is shown in the queue.
  const turns = conversation.turns.filter(({ id, status }) => {
    const message = messageOf(id);
    if (!message) return !isFromEarlierChat;
    return !(message.state === "pending" && (status === "refused" || status === "unread"));
  });
  const ids = new Set([...turns, ...messages].map(({ id }) => id));

  const entry = (id: string, text: string, state: State, turn?: Turn): Entry => ({
    id,
    text,
    state,
    refusal: messageOf(id)?.refusal,
    answer: turn?.answer_nodes ?? undefined,
    isNewSession: !!turn?.new_session,
    mayAnswerEarlier: !!turn?.may_answer_earlier,
    isFromEarlierChat,
    actions: ids.has(askedAgainId(id)) ? [] : actionsFor(state, messageOf(id), !!turn, isFromEarlierChat),
  });

  const placed = turns.map((turn, place) => ({
    place,
    entry: entry(turn.id, turn.input, stateOfTurn(turn), turn),
  }));
  let isBehind = turns.some(({ done }) => !done);
  for (const message of messages.filter(({ id }) => !turns.some((turn) => turn.id === id))) {
    const state = stateOfMessage(message, isBehind, !!conversation.failure);
    isBehind ||= message.state === "pending";
    // A failed message stays where it failed while the conversation goes on.
    const after = turns.findIndex(({ id }) => id === message.after);
    const place = after >= 0 || message.after === "" ? after : turns.length;
    placed.push({ place, entry: entry(message.id, message.text, state) });
  }
  return placed.sort((a, b) => a.place - b.place).map(({ entry }) => entry);
}
