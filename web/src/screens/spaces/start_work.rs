//! Starting a piece of work from a room.

use endue_core::Json;
use endue_core::endue::conversation::{Message, Recipient, State};
use endue_core::endue::results::Work;
use endue_core::endue::tools::StartWork;
use leptos::prelude::*;
use serde_json::{Map, Value};

use super::RoomAddress;
use crate::platform::route::Route;
use crate::platform::storage::drafts::Draft;
use crate::screens::shared::delivery::Delivery;
use crate::state::account::{self, Account};
use crate::state::messages::{MessageDraft, Thread};
use crate::ui::{self, Field, Tone};

/// The button with its dialog, and the work that has been started from it or is on its way.
pub fn button_and_progress(
    account: Account,
    RoomAddress { space_id, room_id }: RoomAddress,
    room_as_of: Signal<f64>,
) -> (AnyView, AnyView) {
    let place = format!("{}/work/{space_id}/{room_id}", account.id());
    let work =
        Delivery::new(Thread::to(account.threads, Recipient::Work { space_id: space_id.clone(), room_id }));
    let title = Draft::new(&format!("{place}/title"));
    let instructions = MessageDraft::new(&format!("{place}/instructions")).clear_once_in(work.turns);
    work.thread.read_value().adopt_attempt_v1(&place, instructions, &|content| {
        let (title, instructions) = content.split_once('\n').unwrap_or_default();
        (instructions.into(), titled(title))
    });
    work.on_arrival(move || open_started(account, work, &space_id));

    let open = RwSignal::new(false);
    let dialog = ui::dialog("Start work", open, move || form(work, title.clone(), instructions, open));
    let button = ui::button("plus", "Start work", move || open.set(true));
    ((button, dialog).into_any(), work.pending(room_as_of, pending_work))
}

fn titled(title: &str) -> Map<String, Value> {
    [("title".into(), title.trim().into())].into_iter().collect()
}

fn pending_work(work: &Message) -> AnyView {
    let title = work.extras.get("title").map(Json::to_plain_text).unwrap_or_default();
    view! {
        <p>
            <strong>"Work: "{ui::name(&title)}</strong>
        </p>
        <p class="typed" dir="auto">
            {work.text.clone()}
        </p>
    }
    .into_any()
}

fn form(work: Delivery, title: Draft, instructions: MessageDraft, open: RwSignal<bool>) -> AnyView {
    let (typed_title, complaint) = (title.text, RwSignal::new(None));
    let start = move || {
        let complaints =
            [("title", typed_title), ("instructions", instructions.text)].map(|(name, typed)| {
                let most = account::max_characters::<StartWork>(name).unwrap_or(usize::MAX);
                let is_within = (1..=most).contains(&typed.read().trim().chars().count());
                (!is_within)
                    .then(|| format!("The {name} must have 1 to {} characters.", ui::text::grouped(most)))
            });
        complaint.set(complaints.into_iter().flatten().next());
        if complaint.read().is_none() {
            work.send(instructions, titled(&typed_title.get()));
            title.clear();
            open.set(false);
        }
    };
    view! {
        <form class="stack" on:submit=ui::on_submit(start)>
            <p class="muted">"This opens a thread, in which the room's agents carry the work out."</p>
            <Field label="Title" value=typed_title required=true prose=true />
            <Field
                label="Instructions"
                value=instructions.text
                hint="What should be done, and what a good result looks like."
                multiline=true
                required=true
                prose=true
            />
            {ui::reactive(move || complaint.get().map(|complaint| ui::notice(Tone::Danger, complaint, ())))}
            <div class="row end">
                <button class="button primary">"Start"</button>
            </div>
        </form>
    }
    .into_any()
}

/// Goes to the work that this tab has just started, unless the person has begun to write something else.
fn open_started(account: Account, work: Delivery, space_id: &str) {
    let history = work.turns.history.read_untracked();
    let started = account.threads.last_sent.get_value().and_then(|id| history.find(&id));
    let Some(State::Ended(answer)) = started.map(|turn| &turn.state) else { return };
    account.threads.last_sent.set_value(None);
    let result = Work(answer.result.clone().unwrap_or_default());
    let is_writing = document()
        .query_selector("dialog[open], textarea:focus:not(:placeholder-shown)")
        .is_ok_and(|found| found.is_some());
    match result.work_item_id() {
        None => ui::toast(format!(
            "The work has started, but Endue gave no id to follow it by. It sent: {}",
            result.0
        )),
        Some(_) if is_writing => ui::toast("The work has started. The space's page lists it."),
        Some(id) => Route::to(&["spaces", space_id, "work", &id]).go(),
    }
}
