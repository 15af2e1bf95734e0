//! Where a message stands, and what can be done about it. Every box that sends draws this the same way.

use endue_core::endue::conversation::{Cause, Doubt, Message, Recipient, Search, State, Turn};
use endue_core::endue::results::RunStatus;
use endue_core::endue::{Access, links};
use leptos::ev::MouseEvent;
use leptos::html::Div;
use leptos::prelude::*;
use serde_json::{Map, Value};

use crate::platform::tasks::clock;
use crate::platform::{new_id, route, time};
use crate::state::messages::{MessageDraft, Thread, WatchedTurns};
use crate::ui::{self, Tone, Write};

/// A thread, as a screen shows it.
#[derive(Clone, Copy)]
pub struct Delivery {
    pub thread: StoredValue<Thread>,
    pub turns: WatchedTurns,
}

impl Delivery {
    pub fn new(thread: Thread) -> Self {
        Self { turns: thread.turns(), thread: StoredValue::new(thread) }
    }

    /// Draws each of the turns with these `ids`, and draws it again only when it changes.
    pub fn each(
        self,
        ids: impl Fn() -> Vec<String> + Send + 'static,
        draw: impl Fn(Memo<Option<Turn>>) -> AnyView + Clone + Send + 'static,
    ) -> AnyView {
        let history = self.turns.history;
        let children = move |id: String| draw(Memo::new(move |_| history.read().find(&id).cloned()));
        view! { <For each=ids key=String::clone children=children /> }.into_any()
    }

    /// The messages that Endue had not taken at the time `as_of`, which the screen's own list lacks.
    pub fn pending(self, as_of: Signal<f64>, draw_text: fn(&Message) -> AnyView) -> AnyView {
        let ids = move || {
            let is_listed =
                |turn: &Turn| matches!(&turn.state, State::Ended(answer) if answer.at as f64 <= as_of.get());
            self.turns
                .history
                .read()
                .iter()
                .filter(|turn| !is_listed(turn))
                .map(|turn| turn.message.id.clone())
                .collect()
        };
        self.each(ids, move |turn| {
            let content = move || {
                turn.get().map(|turn| (draw_text(&turn.message), untrack(|| self.status(&turn, "Sending"))))
            };
            view! { <div class="pending">{ui::reactive(content)}</div> }.into_any()
        })
    }

    /// Calls `react` each time that a message has arrived, or may have.
    pub fn on_arrival(self, react: impl Fn() + 'static) {
        let outcomes = Memo::new(move |_| {
            let count = |is_so: fn(&State) -> bool| {
                self.turns.history.read().iter().filter(|turn| is_so(&turn.state)).count()
            };
            let counts = (
                count(|state| matches!(state, State::Ended(_))),
                count(|state| matches!(state, State::InDoubt(_))),
            );
            self.turns.loaded.get().then_some(counts)
        });
        let changed = move |_: &_, before: Option<&Option<_>>, _: Option<()>| {
            if before.is_some_and(Option::is_some) {
                react();
            }
        };
        Effect::watch(move || outcomes.get(), changed, false);
    }

    /// Sends what is in the box, with `extras` as more arguments for the tool.
    pub fn send(self, draft: MessageDraft, extras: Map<String, Value>) {
        if let Some(message) = draft.take() {
            self.thread.read_value().send(Message { extras, ..message }, None);
        }
    }

    /// `sending` is what a message on its way says, such as "Asking Concierge".
    pub fn status(self, turn: &Turn, sending: &str) -> AnyView {
        let (turn, sending) = (turn.clone(), sending.to_owned());
        let is_signed_in = Memo::new(move |_| self.thread.read_value().is_signed_in());
        let status = ui::reactive(move || match turn.is_unfinished() && !is_signed_in.get() {
            true => {
                self.sign_in_notice("This message is not being followed, since you are not signed in here.")
            }
            false => untrack(|| self.state(&turn, &sending)),
        });
        let element = NodeRef::<Div>::new();
        // A button goes with the state that it belongs to, and would take the keyboard's place with it.
        on_cleanup(move || {
            let element = element.try_get_untracked().flatten();
            if element.is_some_and(|element| element.matches(":focus-within") == Ok(true)) {
                request_animation_frame(ui::focus_main_box);
            }
        });
        // After the first click of two, the button under the pointer may be another message's.
        let ignore_second_click = |event: MouseEvent| {
            if event.detail() > 1 {
                event.stop_propagation();
            }
        };
        view! {
            <div class="stack tight" node_ref=element on:click:capture=ignore_second_click>
                {status}
            </div>
        }
        .into_any()
    }

    /// Says `why` the person should sign in, and leads there.
    pub fn sign_in_notice(self, why: &str) -> AnyView {
        let way_in = match self.recipient().spec().access {
            Access::Did => ui::link_button(route::href(&["identity"]), "key", "Set up an identity"),
            _ => ui::link_button(route::href(&["account"]), "key", "Add a key"),
        };
        ui::notice(Tone::Warning, why, controls(way_in))
    }

    fn state(self, turn: &Turn, sending: &str) -> AnyView {
        let (id, since) = (StoredValue::new(turn.message.id.clone()), turn.asked_at as f64);
        match &turn.state {
            State::Queued | State::Held { .. } => {
                let cancel = ui::quiet_button("close", "Cancel", move || {
                    self.thread.read_value().take_back(&id.read_value())
                });
                waiting("Queued", since, cancel)
            }
            State::Sending => waiting(sending, since, ().into_any()),
            State::Running { status, is_out_of_reach } => self.running(status, *is_out_of_reach, since),
            State::Ended(_) => view! { <p class="muted small">"Sent"</p> }.into_any(),
            State::NotSent { cause, reason } => {
                let (message, verb) = match cause {
                    Cause::SessionEnded => (
                        "Not sent. This conversation has ended at Endue, or belongs to another key. You can \
                         go on here, but the agent will not remember the earlier messages."
                            .into(),
                        "Send without them",
                    ),
                    _ => (format!("Not sent. {reason}"), "Retry"),
                };
                let retry =
                    ui::button("refresh", verb, move || self.thread.read_value().retry(&id.read_value()));
                ui::notice(Tone::Danger, message, controls((retry, self.copy_and_discard(turn))))
            }
            State::InDoubt(Doubt { search: Search::UnderWay, .. }) => {
                waiting("Looking for the reply", since, ().into_any())
            }
            State::InDoubt(doubt) => self.in_doubt(turn, doubt),
        }
    }

    fn running(self, status: &RunStatus, is_out_of_reach: bool, since: f64) -> AnyView {
        let needs_approval = *status == RunStatus::AwaitingApproval;
        let approval = needs_approval.then(|| {
            let why =
                "The agent needs its owner's approval to go on. The answer will appear here afterwards.";
            ui::notice(Tone::Warning, why, self.link_to_endue("Approve in Endue"))
        });
        let outage = is_out_of_reach.then(|| {
            let news =
                "Endue cannot be reached just now. The run goes on, and its answer will appear once it can.";
            ui::notice(Tone::Warning, news, ())
        });
        let doing = if needs_approval { "Waiting for approval" } else { "Working" };
        (waiting(doing, since, ().into_any()), approval, outage).into_any()
    }

    fn in_doubt(self, turn: &Turn, doubt: &Doubt) -> AnyView {
        let can_retry = turn.can_retry(&self.recipient(), self.thread.read_value().sender().as_deref());
        let headline = match self.recipient() {
            _ if doubt.has_begun => "The run began, but its answer could not be fetched.",
            Recipient::Agent { .. } | Recipient::Live { .. } => "Endue may have received this message.",
            Recipient::Work { .. } if can_retry => "The work may have started. Retry cannot start it twice.",
            Recipient::Work { .. } => "The work may have started.",
            _ if can_retry => "It may have been posted. Retry cannot post it twice.",
            _ => "It may have been posted. Look for it before you post it again.",
        };
        let finding = match doubt.search {
            Search::Blocked => " The reply cannot be looked for just now, and the app keeps trying.",
            Search::SessionUnchanged => {
                " Endue's latest answer is still the earlier one. The app cannot tell whether this message did \
                 not run, or was answered in the very same words."
            }
            Search::UnderWay | Search::Fruitless => "",
        };
        let (id, is_finished) = (StoredValue::new(turn.message.id.clone()), !turn.is_unfinished());
        let again = match can_retry {
            true => ui::button("refresh", "Retry", move || self.thread.read_value().retry(&id.read_value())),
            false => self.send_again_button(turn),
        };
        let discard = is_finished.then(|| self.copy_and_discard(turn));
        let details = view! {
            <details class="small">
                <summary>"Details"</summary>
                <p class="muted">{doubt.reason.clone()}</p>
            </details>
        };
        ui::notice(
            Tone::Warning,
            format!("{headline}{finding}"),
            (details, controls((self.check_button(turn), again, discard))),
        )
    }

    fn check_button(self, turn: &Turn) -> AnyView {
        let (turn, checking) = (turn.clone(), Write::default());
        let can_look = Memo::new(move |_| self.turns.history.read().can_look_for(&turn, &self.recipient()));
        let check = move |_| {
            let thread = self.thread.get_value();
            checking.run(async move {
                thread.look_again().await;
                // An answer would have replaced this button.
                can_look.try_get_untracked().inspect(|_| ui::toast("Checked just now"));
                Ok(())
            })
        };
        ui::reactive(move || match can_look.get() {
            true => view! {
                <button class="button" aria-busy=move || checking.is_running().to_string() on:click=check>
                    {ui::icon("refresh")}
                    "Check for the answer"
                </button>
            }
            .into_any(),
            false => self.link_to_endue("Look in Endue"),
        })
    }

    /// Sends the text as a new message, once the person knows that it may then run twice.
    fn send_again_button(self, turn: &Turn) -> AnyView {
        let (message, number, asking) = (turn.message.clone(), turn.number, RwSignal::new(false));
        let text = message.text.clone();
        let was_sent_again = Memo::new(move |_| {
            self.turns.history.read().iter().any(|later| later.number > number && later.message.text == text)
        });
        let again = Message { id: new_id(), ..message };
        let send = Callback::new(move |()| self.thread.read_value().send(again.clone(), None));
        let (verb, risk) = match self.recipient() {
            Recipient::Post { .. } | Recipient::Room { .. } => {
                ("Post it again anyway", "If the first one did arrive, both will be public.")
            }
            _ => {
                ("Send again", "If the first one did arrive, the agent will run twice, and both runs count.")
            }
        };
        let button = ui::reactive(move || {
            (!was_sent_again.get()).then(|| ui::button("send", verb, move || asking.set(true)))
        });
        (button, ui::confirm("Send it again?", risk, "Send again", asking, send)).into_any()
    }

    /// A conversation keeps every turn, since each tells how to read its session.
    fn copy_and_discard(self, turn: &Turn) -> Option<AnyView> {
        let is_conversation = matches!(self.recipient(), Recipient::Agent { .. } | Recipient::Live { .. });
        let Message { id, text, .. } = turn.message.clone();
        let copy = ui::quiet_button("copy", "Copy text", move || ui::copy(&text));
        let discard = ui::quiet_button("trash", "Discard", move || self.thread.read_value().discard(&id));
        (!is_conversation).then(|| (copy, discard).into_any())
    }

    fn link_to_endue(self, label: &'static str) -> AnyView {
        let address = match self.recipient() {
            Recipient::Agent { agent_id } => links::agent(&agent_id),
            Recipient::Live { slug } => links::live(&slug),
            _ => return ().into_any(),
        };
        ui::external_link(label, &address)
    }

    fn recipient(self) -> Recipient {
        self.thread.read_value().recipient().clone()
    }
}

fn controls(buttons: impl IntoView + 'static) -> AnyView {
    view! { <div class="row wrap">{buttons}</div> }.into_any()
}

fn waiting(doing: &str, since: f64, control: AnyView) -> AnyView {
    let now = clock();
    // A screen reader should hear the state, and not every second.
    let elapsed = view! {
        <span class="muted small" role="timer" aria-live="off">
            {ui::reactive(move || time::duration(now.get() - since))}
        </span>
    };
    view! { <div class="row">{ui::busy(doing)}{elapsed}{control}</div> }.into_any()
}
