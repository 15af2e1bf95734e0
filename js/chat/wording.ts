// What the element tells the visitor. Only a message that surely did not run is called "not sent".
import type { Action, State } from "./entries.ts";

export const STATES: Record<State, string> = {
  waiting: "Waiting for the answer above…",
  offline: "Not sent yet. It will go when the connection is back.",
  retry_offline: "This will be sent again when the connection is back.",
  sending: "Sending…",
  unconfirmed: "This may have arrived. Still checking…",
  checking: "Looking for the answer…",
  queued: "Waiting in line…",
  held: "The assistant cannot be reached. This message is waiting, and will go by itself if the assistant is back soon.",
  running: "Thinking…",
  interrupted: "The assistant cannot be reached now. Still looking for the answer…",
  awaiting_approval: "Waiting for a person to approve this. You can come back later.",
  refused: "Not sent. The assistant could not take this message.",
  given_back: "Not sent. The assistant could not be reached.",
  cancelled: "Not sent. You cancelled this message.",
  answered: "",
  partial: "This answer is incomplete.",
  failed: "The assistant could not answer this.",
  unknown: "The assistant may have received this, but no answer has come. Asking again sends a new message.",
  missing: "There is no record of this message, so it may not have arrived.",
};

export const ACTIONS: Record<Action, string> = {
  cancel: "Cancel",
  retry: "Retry",
  edit: "Edit",
  askAgain: "Ask again",
  remove: "Remove",
};

export const NOTICES = {
  notSent: "Not sent.",
  earlierChat: "From an earlier chat",
  newSession: "The assistant does not remember the messages before this one.",
  mayAnswerEarlier: "This could also be a late answer to the unanswered message above.",
  notCancelled: "That message could not be cancelled.",
  cutOff: "The chat cannot be reached. Check your connection.",
  unsaved: "This browser cannot save the chat, so it ends when you close the page.",
};
