//! One question, and its answer or the state of the wait for it.

use endue_core::endue::{Access, links, results};
use leptos::prelude::*;

use super::history::{Answer, Conversation, Peer, PeerKind, State, Turn};
use crate::account::Account;
use crate::browser::tasks::clock;
use crate::browser::time;
use crate::ui::{self, Tone, text};
use crate::{outputs, viewers};

/// What a turn needs from its conversation.
#[derive(Clone, Copy)]
pub struct TurnActions {
    pub account: Account,
    pub peer: Signal<Peer>,
    pub conversation: Memo<Option<Conversation>>,
    /// The id of the latest turn: only that one can be checked or sent again.
    pub last: Memo<Option<String>>,
    pub send: Callback<String>,
    pub check: Callback<String>,
}

pub fn turn(id: String, turn: Memo<Option<Turn>>, actions: TurnActions) -> AnyView {
    let question = move || turn.read().as_ref().map(|turn| turn.question.clone());
    let outcome = move || turn.get().map(|turn| untrack(|| outcome(&id, turn, actions)));
    view! { <div class="turn"><p class="question" dir="auto">{ui::live(question)}</p><div class="answer">{ui::live(outcome)}</div></div> }.into_any()
}

fn outcome(id: &str, turn: Turn, actions: TurnActions) -> AnyView {
    let Turn { question, asked_at, state } = turn;
    let Peer { kind, id: peer_id, name } = actions.peer.get();
    let in_endue = |label| {
        ui::external_link(
            label,
            &if kind == PeerKind::Live { links::live(&peer_id) } else { links::studio(&peer_id) },
        )
    };
    let id = StoredValue::new(id.to_owned());
    let if_last = move |buttons: Box<dyn Fn() -> AnyView + Send>| {
        move || {
            (actions.last.get() == Some(id.get_value()))
                .then(|| view! { <div class="row wrap">{buttons()}</div> })
        }
    };
    let check =
        move || ui::button("refresh", "Check for the answer", move || actions.check.run(id.get_value()));
    match state {
        State::Queued => waiting("Queued", asked_at),
        State::Sending => waiting(&format!("Asking {}", text::undirected(&name)), asked_at),
        State::Running => waiting("Working", asked_at),
        State::Checking => waiting("Checking", asked_at),
        State::AwaitingApproval => {
            let why =
                "The agent needs its owner's approval to go on. The answer will appear here afterwards.";
            (
                waiting("Waiting for approval", asked_at),
                ui::notice(Tone::Warning, why, in_endue("Approve in Endue")),
            )
                .into_any()
        }
        State::Ended(answer) => self::answer(actions.account, &question, answer, asked_at),
        State::NotSent(why) => ui::notice(Tone::Danger, format!("Not sent. {why}"), ()),
        State::Interrupted(why) => ui::notice(
            Tone::Warning,
            format!("The run began, but its answer could not be fetched.\n{why}"),
            if_last(Box::new(check)),
        ),
        State::Unknown(why) => {
            let resending = RwSignal::new(false);
            let can_check = actions
                .conversation
                .read()
                .as_ref()
                .is_some_and(|conversation| conversation.checkable_session().is_some());
            let buttons = move || {
                (can_check.then(check), ui::button("send", "Send again", move || resending.set(true)))
                    .into_any()
            };
            let look = (!can_check).then(|| in_endue("Look in Endue"));
            let resend = Callback::new(move |()| actions.send.run(question.clone()));
            let risk = "If the first one did arrive, the agent will run twice, and both runs count.";
            let message = "Endue may have received this message.";
            let controls = view! { <p class="muted small">{why}</p><div class="row wrap">{look}{if_last(Box::new(buttons))}</div> };
            (
                ui::notice(Tone::Warning, message, controls),
                ui::confirm("Send it again?", risk, "Send again", resending, resend),
            )
                .into_any()
        }
    }
}

fn waiting(doing: &str, since: f64) -> AnyView {
    let now = clock();
    // A screen reader should hear the state, and not every second.
    let elapsed = view! { <span class="muted small" role="timer" aria-live="off">{ui::live(move || time::duration(now.get() - since))}</span> };
    view! { <div class="row">{ui::busy(doing)}{elapsed}</div> }.into_any()
}

fn answer(account: Account, question: &str, answer: Answer, asked_at: f64) -> AnyView {
    let Answer { status, text: written, result, at } = answer;
    let reason =
        result.clone().and_then(|result| results::Turn(result).error()).map(|error| text::label_of(&error));
    let verdict = status.as_deref().filter(|status| *status != "completed").map(|status| {
        let (tone, what) = match status {
            "failed" => (Tone::Danger, "The run failed.".into()),
            other => (Tone::Warning, format!("The run ended as “{}”.", text::humanized(other))),
        };
        ui::notice(tone, format!("{what} {}", reason.unwrap_or_default()), ())
    });
    let Some(written) = written else {
        let rest = result.map(|result| match verdict {
            Some(_) => viewers::details("What Endue sent", &result, false),
            None => viewers::unexpected(&result),
        });
        return (verdict, rest).into_any();
    };

    let prose = viewers::markdown(&written);
    let (written, saving) = (StoredValue::new(written), RwSignal::new(false));
    let path = format!("/answers/{}.md", text::file_stem(question));
    let save = account.can(Access::OAuth).then(|| {
        let dialog = outputs::save_dialog(account, saving, move || (path.clone(), written.get_value()));
        (ui::quiet_button("folder", "Save as output", move || saving.set(true)), dialog)
    });
    view! {
        {verdict}
        {prose}
        <div class="actions">
            {ui::quiet_button("copy", "Copy answer", move || ui::copy(&written.read_value()))}
            {save}
            <span class="muted small took" title=time::in_full(at)>{(at - asked_at >= 1000.0).then(|| time::duration(at - asked_at))}</span>
        </div>
    }
    .into_any()
}
