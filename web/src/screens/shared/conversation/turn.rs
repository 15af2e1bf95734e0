//! One question, and its answer or the state of the wait for it.

use endue_core::endue::conversation::{Answer, State, Turn};
use endue_core::endue::results::RunStatus;
use endue_core::endue::{Access, results};
use leptos::prelude::*;

use crate::platform::time;
use crate::screens::shared::delivery::Delivery;
use crate::screens::shared::saving;
use crate::state::account::Account;
use crate::state::messages::Peer;
use crate::ui::viewers;
use crate::ui::{self, Tone, text};

pub fn turn(account: Account, delivery: Delivery, peer: Signal<Peer>, turn: Memo<Option<Turn>>) -> AnyView {
    let question = move || turn.read().as_ref().map(|turn| turn.message.text.clone());
    let outcome = move |turn: Turn| match turn.state {
        State::Ended(answer) => self::answer(account, &turn.message.text, answer, turn.asked_at as f64),
        _ => delivery.status(&turn, &format!("Asking {}", text::without_bidi_controls(&peer.read().name))),
    };
    let outcome = move || turn.get().map(|turn| untrack(|| outcome(turn)));
    let fresh_start = move || {
        let is_fresh_start =
            turn.read().as_ref().is_some_and(|turn| turn.is_fresh_start && !turn.is_not_sent());
        is_fresh_start.then(|| ui::aside("From here on, the agent does not remember the messages above."))
    };
    let caveat = move || {
        let has_caveat = turn.read().as_ref().is_some_and(|turn| turn.may_answer_earlier);
        let caveat = "This answer was found after its reply was lost. It could also be a late answer to the \
                      unanswered message above.";
        has_caveat.then(|| ui::notice(Tone::Neutral, caveat, ()))
    };
    view! {
        <div class="turn">
            {ui::reactive(fresh_start)} <p class="question" dir="auto">
                {ui::reactive(question)}
            </p> <div class="answer">{ui::reactive(caveat)}{ui::reactive(outcome)}</div>
        </div>
    }
    .into_any()
}

fn answer(account: Account, question: &str, answer: Answer, asked_at: f64) -> AnyView {
    let Answer { status, text: written, result, at } = answer;
    let at = at as f64;
    let reason =
        result.clone().and_then(|result| results::Turn(result).error()).map(|error| text::label_of(&error));
    let verdict = status.filter(|status| *status != RunStatus::Completed).map(|status| {
        let (tone, what) = match status {
            RunStatus::Failed => (Tone::Danger, "The run failed.".into()),
            other => (Tone::Warning, format!("The run ended as “{}”.", text::humanized(other.as_str()))),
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
        let dialog = saving::save_dialog(account, saving, move || (path.clone(), written.get_value()));
        (ui::quiet_button("folder", "Save as output", move || saving.set(true)), dialog)
    });
    view! {
        {verdict}
        {prose}
        <div class="actions">
            {ui::quiet_button("copy", "Copy answer", move || ui::copy(&written.read_value()))} {save}
            <span class="muted small took" title=time::in_full(at)>
                {(at - asked_at >= 1000.0).then(|| time::duration(at - asked_at))}
            </span>
        </div>
    }
    .into_any()
}
